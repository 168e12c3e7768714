{# The second look, in a write that is amended. The rows were judged as they were offered, and those that passed keep their place.
   Now the batch's withheld and decided rows are judged with their decisions, and after them the rows from the quarantine. The
   table of judged rows then also has:
     _sluice__again       whether the row was judged again, and so is written from this table if it passes
     _sluice__decision    see `_stage_decided_batch`. A row that is discarded or done has the fate `discard`
     _sluice__obstacle    why a row that passes is not written: see `_obstacles`
     _sluice__origin, _sluice__identity, _sluice__moved, and a `_waiver_flag` for each rule that is waived for any row
   A withheld row of the batch has its values as they were offered, since that is how the quarantine knows it. #}

{# Returns the judgement's `rows`, `left` and `counts`, from the table `first`. #}
{% macro _judge_again(write, stage, count, first) %}
  {% set rules = sluice._with_waivers(count.rules | rejectattr('kind', 'equalto', 'table') | list, stage.standing) %}
  {% set judged, amends = sluice._new_stage(write, 'stage'), stage.amends or {} %}
  {% set decided = sluice._stage_decided_batch(write, rules, stage, first) if amends.batch else none %}
  {% set of_the_batch = [sluice._unchanged_sql(write, stage, first, decided)]
    + ([sluice._decided_fates_sql(write, rules, stage, decided)] if decided else []) %}
  {% do sluice._run_all(sluice._try_cast_setup() + sluice._create_stage_sql(judged, of_the_batch | join('\nunion all\n'))) %}
  {% set judgement = {'rows': judged, 'left': sluice._rows_left_by(stage, judged, true), 'amended': true} %}
  {% set from_held = write.replay or (amends.held and sluice._offers_decided_rows(write.node, write.strategy)) %}
  {% set held = sluice._judge_held_rows(write, rules, stage, judgement) if from_held and sluice._has_held_rows(stage) else none %}
  {% do sluice._mention_staying_rows(write, stage, held, judgement) if held or write.strategy.replaced_by %}
  {{ return(dict(judgement, counts=sluice._amended_counts(write, rules, stage, count, judged))) }}
{% endmacro %}


{# A select list for the table of judged rows, from the SQL for the `values` of the model's columns and for the `own` ones. #}
{% macro _amended_columns(write, stage, values, own) %}
  {% set text = sluice._null_text() %}
  {% set columns = dict(
    sluice._as_they_are(['_sluice__row', '_sluice__broken', '_sluice__fate', '_sluice__old']), _sluice__held=text, _sluice__again='true',
    _sluice__decision=sluice._text(''), _sluice__obstacle=text, _sluice__origin=text, _sluice__identity=text, _sluice__moved=text
  ) %}
  {% set selected = [] + values %}
  {% for name in columns | list + sluice._waiver_flags(stage.standing) %}
    {% do selected.append((own.get(name) or columns.get(name) or 'false') ~ ' as ' ~ name) %}
  {% endfor %}
  {{ return((selected + [sluice._label_of(write, stage)]) | join(',\n  ')) }}
{% endmacro %}


{# The rows of `first` that are not among the `decided`. #}
{% macro _unchanged_sql(write, stage, first, decided) -%}
select {{ sluice._amended_columns(write, stage, stage.columns | map(attribute='quoted') | list, {'_sluice__again': 'false'}) }}
from {{ first }} as _sluice_first
{%- if decided %}
left join (select _sluice__row as _sluice__taken from {{ decided }}) as _sluice_decided on _sluice__row = _sluice__taken
where _sluice__taken is null
{%- endif %}
{%- endmacro %}


{# A row that is corrected or held already does not block the write. If it breaks a `fail` rule it stays held. #}
{% macro _decided_fates_sql(write, rules, stage, decided) %}
  {% set untouched = sluice._sift(stage, 'select _sluice__row from ' ~ decided) %}
  {% set placed = "case when _sluice__first_fate is null and _sluice__decision = 'accept' then 1 else 0 end" %}
  {% set candidates = '(select *, ' ~ placed ~ ' as _sluice__placed from ' ~ decided ~ ')' %}
  {% set stopped = sluice._breaks_any(rules | selectattr('action', 'equalto', 'fail') | list) %}
  {% set judged -%}
select *, case when _sluice__outcome is null then 1 else 0 end as _sluice__passes
from (
  select *,
    case
      when _sluice__decision in ('discard', 'done') then 'discard'
      when _sluice__placed = 1 then null
      when _sluice__decision = 'correct' and (_sluice__fate is not null or {{ stopped }}) then '{{ 'quarantine' if sluice._has_a_quarantine(rules, stage) else 'drop' }}'
      when _sluice__first_old and _sluice__fate is null and {{ stopped }} then 'quarantine'
      else _sluice__fate
    end as _sluice__outcome
  from {{ sluice._with_new_fates(write, rules, stage, candidates, "_sluice__decision not in ('discard', 'done')", untouched) }} as _sluice_judged
) as _sluice_judged
  {%- endset %}
  {% set fate = "case when _sluice__obstacle = 'done' then 'discard' when _sluice__obstacle is not null then 'quarantine'"
    ~ ' else _sluice__outcome end' %}
  {% set corrected, values = sluice._corrected_columns(stage.standing, stage.columns), [] %}
  {% for column in stage.columns %}
    {% do values.append('case when _sluice__outcome is null and _sluice__obstacle is null then ' ~ column.quoted ~ ' else _sluice__was_'
      ~ corrected.index(column) ~ ' end' if column in corrected else column.quoted) %}
  {% endfor %}
  {% set own = dict(
    sluice._as_they_are(['_sluice__obstacle', '_sluice__origin', '_sluice__identity', '_sluice__moved'] + sluice._waiver_flags(stage.standing)),
    _sluice__fate=fate, _sluice__decision="case when _sluice__obstacle = 'done' then 'done' else _sluice__decision end",
    _sluice__broken='case when _sluice__obstacle is null then _sluice__broken'
      ~ " when _sluice__obstacle <> 'done' then coalesce(_sluice__first_broken, " ~ sluice._array_of_texts([]) ~ ') end',
    _sluice__old=fate ~ " in ('quarantine', 'drop') and (_sluice__first_old or _sluice__decision = 'correct' or _sluice__obstacle is not null)"
  ) %}
  {{ return('select ' ~ sluice._amended_columns(write, stage, values, dict(own, _sluice__old='coalesce(' ~ own._sluice__old ~ ', false)'))
    ~ '\nfrom (\n' ~ sluice._with_obstacles_sql(write, rules, stage, judged, untouched) ~ '\n) as _sluice_fated') }}
{% endmacro %}


{# Adds to the judged rows the held ones that are safe to write: all in a replay, or else those that decisions concern. Returns
   the table of `_stage_held_rows`, or none if there are none. #}
{% macro _judge_held_rows(write, rules, stage, judgement) %}
  {% set standing, flags = stage.standing, sluice._waiver_flags(stage.standing) %}
  {% set unknown = sluice._why_rows_are_not_known_again(stage.columns) if write.replay and not write.strategy.versions_by else none %}
  {% if unknown and sluice._count_rows(stage.quarantine.relation) %}
    {% do sluice._refuse([sluice._problem(write.node.name, none, 'a replay could write a row twice, because ' ~ unknown)]) %}
  {% endif %}
  {% set rows = sluice._held_beyond_the_batch_sql(write, rules, stage, judgement) %}
  {% set waiting = sluice._stage_waiting_rows(write, rules, stage, judgement.rows, rows) if standing else none %}
  {% if standing and not waiting %}
    {{ return(none) }}
  {% endif %}
  {% set known = 'select *, ' ~ sluice._first_obstacle(stage) ~ ' as _sluice__known from (\n' ~ rows ~ '\n) as _sluice_held' %}
  {% set held = sluice._stage_held_rows(write, rules, stage, judgement, 'select * from ' ~ waiting if waiting else known, '_sluice__known') %}
  {% set of_decisions = ['_sluice__decision', '_sluice__moved'] + flags if waiting else [] %}
  {% set candidates -%}
(
  select *, 0 as _sluice__placed from {{ held }} as _sluice_held
  {%- if waiting %}
  join (
    select distinct _sluice__print, _sluice__identity, {{ of_decisions | join(', ') }} from {{ waiting }}
  ) as _sluice_waiting on _sluice__held = _sluice__print
  {%- endif %}
)
  {%- endset %}
  {% set stopped = sluice._breaks_any(rules | selectattr('action', 'equalto', 'fail') | list) %}
  {% set own = dict(
    sluice._as_they_are(['_sluice__held', '_sluice__obstacle'] + of_decisions), _sluice__origin='_sluice__held', _sluice__row='null',
    _sluice__identity='coalesce(_sluice__identity, _sluice__held)' if waiting else '_sluice__held',
    _sluice__fate="case when _sluice__obstacle is not null then 'discard' when _sluice__fate is null and " ~ stopped ~ " then 'quarantine'"
      ~ ' else _sluice__fate end',
    _sluice__old='(_sluice__fate is not null or ' ~ stopped ~ ')'
  ) %}
  {% set sql -%}
insert into {{ judgement.rows }}
select {{ sluice._amended_columns(write, stage, stage.columns | map(attribute='quoted') | list, own) }}
from {{ sluice._with_new_fates(write, rules, stage, candidates, '_sluice__obstacle is null', judgement.left) }} as _sluice_judged
where coalesce(_sluice__obstacle, 'repeat') = 'repeat'
  {%- endset %}
  {% do sluice._run(sql) %}
  {{ return(held) }}
{% endmacro %}


{# The `candidates`, with `_sluice__broken` and `_sluice__fate` for those that meet `condition`, to put after `from`. A rule that
   looks at other rows sees the `passing` ones beside them, and counts on no candidate being written. #}
{% macro _with_new_fates(write, rules, stage, candidates, condition, passing) %}
  {% set names, flags = sluice._column_list(stage.columns), sluice._waiver_flags(stage.standing) %}
  {% set rows -%}
(
  select {{ names }}, {{ (['_sluice__id', '_sluice__placed'] + flags) | join(', ') }} from {{ candidates }} as _sluice_again where {{ condition }}
  {%- if sluice._comparing_rules(rules) or rules | selectattr('kind', 'equalto', 'orphans') | rejectattr('parent') | list %}
  union all
  select {{ names }}, null, 1{{ ', false' * flags | length }} from {{ passing }} as _sluice_passing
  {%- endif %}
)
  {%- endset %}
  {% set given = sluice._as_stored(write, rules, stage, rows, sluice._as_they_are(['_sluice__id', '_sluice__placed'] + flags)) %}
  {% set source = dict(given, selected='_sluice__id as _sluice__judged', existing=sluice._existing_rows(write, stage), placed=true, cautious=true) %}
  {% set unusable = sluice._count_broken(write, rules, stage, source).unusable %}
  {% set usable = sluice._without_unusable(write, rules, unusable) if unusable else rules %}
  {{ return('(\nselect * from ' ~ candidates ~ ' as _sluice_again\nleft join (\n' ~ sluice._judged_sql(write, usable, source)
    ~ '\n) as _sluice_fates on _sluice__id = _sluice__judged\n)') }}
{% endmacro %}


{# A row that was written before is not counted. Nor, except in a replay, is a held row that stays held, which comes up in every
   write. #}
{% macro _amended_counts(write, rules, stage, count, judged) %}
  {% set from_held = '_sluice__held is not null' %}
  {% set is_counted = "_sluice__decision <> 'done' and not (" ~ from_held ~ ' and coalesce(_sluice__fate, \'\') '
    ~ ("= 'discard')" if write.replay else "<> '')") %}
  {% set counted = '(select * from ' ~ judged ~ ' where ' ~ is_counted ~ ')' %}
  {% set names, flags = sluice._column_list(stage.columns), sluice._waiver_flags(stage.standing) %}
  {% set offered -%}
(
  select {{ names }}{% for flag in flags %}, false as {{ flag }}{% endfor %}
  from {{ sluice._sift(stage, 'select _sluice__row from ' ~ judged ~ ' where _sluice__again and _sluice__row is not null') }} as _sluice_untouched
  union all
  select {{ ([names] + flags) | join(', ') }} from {{ counted }} as _sluice_judged where _sluice__again and _sluice__decision <> 'discard'
)
  {%- endset %}
  {% set numbers = [
    ('released', none, from_held ~ ' and _sluice__fate is null'),
    ('held_again', none, from_held ~ ' and _sluice__fate is not null'),
    ('corrected', none, "_sluice__fate is null and _sluice__decision = 'correct'"),
    ('accepted', none, '_sluice__fate is null and (' ~ (flags | join(' or ') or 'false') ~ ')'),
    ('discarded', none, "_sluice__fate = 'discard'"),
  ] %}
  {% set done = {'done': 'select count(*) as found from ' ~ judged ~ " where _sluice__decision = 'done'"} %}
  {% set name = sluice._name_for_rows(write.node, sluice._sql_of(rules)) %}
  {% set wanted = sluice._wanted_counts(rules, stage.columns, name, counted, offered, '_sluice__old', numbers, done) %}
  {% set counts = sluice._counts(wanted, sluice._fetch(wanted.sql)[0]) %}
  {{ return(dict(counts, input=count.input - counts.done + counts.released + counts.held_again)) }}
{% endmacro %}
