{# Finds the rules that each row breaks, in a write that is not clean. The judgement has:
     rows      the judged rows, to put after `from`: see `_judged_sql`. If the stage has a `row_id`, those that break
               nothing are missing. A clean write has none
     left      the rows that are not withheld, to put after `from`: see `_passing_sql`
     written   a query for their published columns, in the model's order
     traced    if it has corrected or decided rows, see `_traced_sql`. Otherwise none
     counts    see `_counts` #}
{% macro _judge(write, stage, count, call) %}
  {% if write.mode == 'view' %}
    {{ return(sluice._judge_view(write, stage, count)) }}
  {% endif %}
  {% set only_suspects = stage.row_id and not sluice._counts_on_updates(write, count.rules) %}
  {% set rules = count.suspects if only_suspects else count.rules %}
  {% set judged, source = sluice._new_stage(write, 'stage'), sluice._batch_source(write, count.rules, stage) %}
  {% set first = sluice._before_sifting_sql(stage, call) if sluice._withholding(rules) else [] %}
  {% set counts = sluice._judge_source(write, rules, stage, dict(source, first=first), judged, count) %}
  {% set left = sluice._rows_left_by(stage, judged) if counts.dropped or not stage.row_id else stage.rows %}
  {% set judgement = {
    'rows': judged,
    'left': left,
    'written': 'select ' ~ sluice._column_list(stage.published) ~ ' from ' ~ left ~ ' as _sluice_passing' ~ stage.order_by,
    'traced': sluice._traced_sql(stage.columns, judged) if counts.corrected else none,
    'counts': counts,
  } %}
  {% set for_decisions = stage.standing and write.mode == 'incremental' and not write.trial
    and sluice._offers_decided_rows(write.node, write.strategy) %}
  {% if (write.replay or for_decisions) and sluice._has_held_rows(stage) %}
    {{ return(sluice._judge_held_rows(write, stage, count, judgement)) }}
  {% endif %}
  {{ return(judgement) }}
{% endmacro %}


{# The judgement with the held rows added that are safe to write: all in a replay, or else those that decisions concern.
   They come second, so that none of them can cost a row of the batch its place. #}
{% macro _judge_held_rows(write, stage, count, judgement) %}
  {% set rules = count.rules %}
  {% set waiting = sluice._held_beyond_the_batch_sql(write, stage, judgement) %}
  {% set decided = sluice._stage_decided_rows(write, rules, stage, waiting) if stage.standing else none %}
  {% if stage.standing and not decided %}
    {{ return(judgement) }}
  {% endif %}
  {% set held = sluice._stage_held_rows(write, rules, stage, judgement, 'select * from ' ~ decided if decided else waiting) %}
  {% set source = sluice._held_source(write, rules, stage, judgement, held, decided) %}
  {% set tried = sluice._count_broken(write, rules | rejectattr('kind', 'equalto', 'table') | list, stage, source) %}
  {% do sluice._stop_for_unusable(write, tried.unusable or []) %}
  {% set counts = sluice._judge_source(write, rules, stage, source, judgement.rows, count, judgement.counts.dropped) %}
  {% do sluice._mention_staying_rows(write, stage, held, judgement) %}
  {{ return(dict(judgement, counts=counts, traced=sluice._traced_sql(stage.columns, judgement.rows) if decided else none)) }}
{% endmacro %}


{# Judges the rows of a source into the table `judged`, and returns the counts. A row that updates a stored one frees that
   row's unique values for others, but only if it is written. So if any is withheld, all are judged again. #}
{% macro _judge_source(write, rules, stage, source, judged, count, withheld_before=0) %}
  {% set counts = sluice._judge_once(write, rules, stage, source, judged, count) %}
  {% if counts.dropped + counts.staying > withheld_before and sluice._counts_on_updates(write, rules) %}
    {{ return(sluice._judge_once(write, rules, stage, dict(source, cautious=true, first=[]), judged, count)) }}
  {% endif %}
  {{ return(counts) }}
{% endmacro %}


{% macro _judge_once(write, rules, stage, source, judged, count) %}
  {% set setup = source.first + (sluice._try_cast_setup() if source.converts else []) %}
  {% set plain = sluice._judged_sql(write, rules, source) %}
  {% set fated = sluice._with_decided_fates(rules, stage, source, plain) if stage.standing else plain %}
  {% set sql = fated if stage.row_id else 'select *, ' ~ sluice._label_column(write) ~ '\nfrom (\n' ~ fated ~ '\n) as _sluice_fated' %}
  {% set judging = sluice._also_judged_sql(judged, source, sql) if source.held else sluice._create_stage_sql(judged, sql) %}
  {% set statistics = sluice._statistics_sql(judged, ['_sluice__fate', '_sluice__held']) %}
  {% set wanted = sluice._counts_of_a_write(write, rules, stage, source, judged) %}
  {% set row = sluice._fetch_after(setup + judging + statistics, wanted.sql)[0] %}
  {{ return(dict(sluice._counts(wanted, row, count.input), related=count.related)) }}
{% endmacro %}


{# A decided row that stays held comes up in every write. Except in a replay it is counted only as `staying`, so that it
   cannot push later batches over a threshold. #}
{% macro _counts_of_a_write(write, rules, stage, source, judged) %}
  {% set stays = '_sluice__held is not null and _sluice__fate is not null' if source.held and not write.replay else none %}
  {% set counted = '(select * from ' ~ judged ~ ' where not (' ~ stays ~ '))' if stays else judged %}
  {% set queries = {'staying': 'select count(*) as found from ' ~ judged ~ ' where ' ~ stays} if stays else {} %}
  {% set of_held = [
    ('released', none, '_sluice__held is not null and _sluice__fate is null'),
    ('held_again', none, '_sluice__held is not null and _sluice__fate is not null'),
  ] if source.held else [] %}
  {% set numbers = of_held + (sluice._decision_counts(rules) if stage.standing else []) %}
  {{ return(sluice._wanted_counts(rules, stage.columns, source.name, counted, stage.rows if stage.row_id else none, numbers, queries)) }}
{% endmacro %}


{# Statements that add held rows to the judged ones. A cautious pass takes the place of the first. #}
{% macro _also_judged_sql(judged, source, sql) %}
  {% set undo = ['delete from ' ~ judged ~ ' where _sluice__held is not null'] if source.cautious else [] %}
  {{ return(undo + ['insert into ' ~ judged ~ '\n' ~ sql]) }}
{% endmacro %}
