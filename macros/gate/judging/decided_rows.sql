{# The second look at the rows of the batch: see again.sql. #}


{# The rows of `first` that are not among the `decided`. #}
{% macro _unchanged_sql(write, stage, first, decided) -%}
select {{ sluice._amended_columns(write, stage, stage.columns | map(attribute='quoted') | list, {'_sluice__again': 'false'}) }}
from {{ first }} as _sluice_first
{%- if decided %}
left join (select _sluice__row as _sluice__taken from {{ decided }}) as _sluice_decided on _sluice__row = _sluice__taken
where _sluice__taken is null
{%- endif %}
{%- endmacro %}


{# The `decided` rows of the batch, as the table of judged rows has them. One that is withheld gets back its offered values. #}
{% macro _decided_fates_sql(write, rules, stage, decided) %}
  {% set untouched = sluice._sift(stage, 'select _sluice__row from ' ~ decided) %}
  {% set judged = sluice._decided_outcomes_sql(write, rules, stage, decided, untouched) %}
  {% set corrected, values = sluice._corrected_columns(stage.standing, stage.columns), [] %}
  {% for column in stage.columns %}
    {% do values.append('case when _sluice__outcome is null and _sluice__obstacle is null then ' ~ column.quoted ~ ' else _sluice__was_'
      ~ corrected.index(column) ~ ' end' if column in corrected else column.quoted) %}
  {% endfor %}
  {% set fate = "case when _sluice__obstacle = 'done' then 'discard' when _sluice__obstacle is not null then 'quarantine'"
    ~ ' else _sluice__outcome end' %}
  {% set is_old_news = "(_sluice__first_old or _sluice__decision = 'correct' or _sluice__obstacle is not null)" %}
  {% set carried = ['_sluice__obstacle', '_sluice__origin', '_sluice__identity', '_sluice__moved'] %}
  {% set own = dict(
    sluice._as_they_are(carried + sluice._waiver_flags(stage.standing)),
    _sluice__fate=fate,
    _sluice__decision="case when _sluice__obstacle = 'done' then 'done' else _sluice__decision end",
    _sluice__broken='case when _sluice__obstacle is null then _sluice__broken'
      ~ " when _sluice__obstacle <> 'done' then coalesce(_sluice__first_broken, " ~ sluice._array_of_texts([]) ~ ') end',
    _sluice__old='coalesce(' ~ fate ~ " in ('quarantine', 'drop') and " ~ is_old_news ~ ', false)'
  ) %}
  {{ return('select ' ~ sluice._amended_columns(write, stage, values, own)
    ~ '\nfrom (\n' ~ sluice._with_obstacles_sql(write, rules, stage, judged, untouched) ~ '\n) as _sluice_fated') }}
{% endmacro %}


{# The `decided` rows with their `_sluice__outcome`, which is a fate. A row that is corrected or held already does not block the
   write. If it breaks a `fail` rule it stays held. #}
{% macro _decided_outcomes_sql(write, rules, stage, decided, untouched) -%}
{%- set placed = "case when _sluice__first_fate is null and _sluice__decision = 'accept' then 1 else 0 end" -%}
{%- set candidates = '(select *, ' ~ placed ~ ' as _sluice__placed from ' ~ decided ~ ')' -%}
{%- set judged = sluice._with_new_fates(write, rules, stage, candidates, "_sluice__decision not in ('discard', 'done')", untouched) -%}
{%- set stopped = sluice._breaks_any(rules | selectattr('action', 'equalto', 'fail') | list) -%}
{%- set withheld = 'quarantine' if sluice._has_a_quarantine(rules, stage) else 'drop' -%}
select *, case when _sluice__outcome is null then 1 else 0 end as _sluice__passes
from (
  select *,
    case
      when _sluice__decision in ('discard', 'done') then 'discard'
      when _sluice__placed = 1 then null
      when _sluice__decision = 'correct' and (_sluice__fate is not null or {{ stopped }}) then '{{ withheld }}'
      when _sluice__first_old and _sluice__fate is null and {{ stopped }} then 'quarantine'
      else _sluice__fate
    end as _sluice__outcome
  from {{ judged }} as _sluice_judged
) as _sluice_judged
{%- endmacro %}
