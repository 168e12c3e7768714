{# Step 2. Finds the rules that each row breaks. The judgement has:
     rows      the judged rows, to put after `from`: see `_judged_sql`. Those that break nothing may be missing
     passing   a query for the rows that are not withheld, with `_sluice__held`
     written   the same with the model's columns only, in the model's order
     counts    see `_counts` #}
{% macro _judge(write, rules, stage) %}
  {% if write.mode == 'view' %}
    {{ return(sluice._judge_view(write, rules, stage)) }}
  {% endif %}
  {% set judged = sluice._new_stage(write, 'stage') %}
  {% set counts = sluice._judge_source(write, rules, stage, sluice._batch_source(write, rules, stage), judged) %}
  {% set passing = sluice._sift(stage, judged, counts.dropped > 0) %}
  {% set judgement = {
    'rows': judged,
    'passing': passing,
    'written': 'select ' ~ sluice._column_list(stage.columns) ~ ' from (' ~ passing ~ ') as passing' ~ stage.order_by,
    'counts': counts,
  } %}
  {% if write.replay and stage.quarantine.columns and stage.quarantine.relation.type == 'table' %}
    {{ return(dict(judgement, counts=sluice._judge_held_rows(write, rules, stage, judgement))) }}
  {% endif %}
  {{ return(judgement) }}
{% endmacro %}


{# A replay adds the held rows that are safe to write to the judged ones. They come second, so that none of them can
   cost a row of the batch its place. Returns the counts of both. #}
{% macro _judge_held_rows(write, rules, stage, judgement) %}
  {% set held = sluice._stage_held_rows(write, rules, stage, judgement) %}
  {% set source = sluice._held_source(write, rules, stage, judgement, held) %}
  {% set counts = sluice._judge_source(write, rules, stage, source, judgement.rows, judgement.counts.dropped) %}
  {% do sluice._mention_staying_rows(write, held, judgement) %}
  {{ return(counts) }}
{% endmacro %}


{# Judges the rows of a source into the table `judged`, and returns the counts. A row that updates a stored one frees
   that row's unique values for others, but only if it is written. So if any is withheld, all are judged again. #}
{% macro _judge_source(write, rules, stage, source, judged, withheld_before=0) %}
  {% set counts = sluice._judge_once(write, rules, stage, source, judged) %}
  {% if counts.dropped > withheld_before and sluice._counts_on_updates(write, rules) %}
    {{ return(sluice._judge_once(write, rules, stage, dict(source, cautious=true), judged)) }}
  {% endif %}
  {{ return(counts) }}
{% endmacro %}


{% macro _judge_once(write, rules, stage, source, judged) %}
  {% set setup = sluice._try_cast_setup() if source.converts else [] %}
  {% set sql = sluice._checked_judged_sql(write, rules, source) %}
  {% if source.held %}
    {% set undo = ['delete from ' ~ judged ~ ' where _sluice__held is not null'] if source.cautious else [] %}
    {% set statements = undo + ['insert into ' ~ judged ~ '\n' ~ sql] %}
  {% else %}
    {% set statements = sluice._create_stage_sql(judged, sql) %}
  {% endif %}
  {% set offered = stage.rows if stage.row_id else judged %}
  {% set wanted = sluice._wanted_counts(write, rules, stage.columns, judged, offered, sluice._related_rows_sql(write, stage, offered)) %}
  {{ return(sluice._counts(wanted, sluice._fetch_naming_rules(write, rules, source, setup + statements, wanted.sql))) }}
{% endmacro %}
