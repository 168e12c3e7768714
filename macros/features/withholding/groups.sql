{# The groups of `withhold_together`. The stage of a write that is not clean has their columns as `together`. #}

{# SQL for a row's group, which is NULL if it has none. #}
{% macro _group_sql(stage) %}
  {{ return(sluice._key_text(stage.together | map(attribute='quoted') | list, false)) }}
{% endmacro %}


{% macro _has_group(stage, columns) %}
  {{ return(not stage.together | rejectattr('id', 'in', sluice._by_id(columns)) | list) }}
{% endmacro %}


{# Whether the write offers the held rows that only go with another, so that they are written when that one is. #}
{% macro _offers_those_that_go_along(write, stage) %}
  {% set is_possible = stage.together and write.mode == 'incremental' and sluice._offers_decided_rows(write.node, write.strategy) %}
  {{ return(is_possible and (write.strategy.versions_by or not sluice._why_rows_are_not_known_again(stage.columns))) }}
{% endmacro %}


{# SQL for whether a held row is one of those. Where rows have no versions, one that the batch may have in another form is not. #}
{% macro _goes_along_sql(write, stage) %}
  {% if not sluice._offers_those_that_go_along(write, stage) %}
    {{ return('false') }}
  {% endif %}
  {% set group, goes_along = sluice._group_sql(stage), sluice._only_goes_along() %}
  {% set offered = 'coalesce(' ~ group ~ ' in (select ' ~ group ~ ' from ' ~ stage.rows ~ ' as _sluice_offered), false)' %}
  {{ return(goes_along if write.strategy.versions_by else '(' ~ goes_along ~ ' and not ' ~ offered ~ ')') }}
{% endmacro %}


{# Those of the query `held`, with the other versions of their keys. #}
{% macro _those_that_go_along(write, stage, held) -%}
{%- set key = sluice._buckets(write.strategy, stage, sluice._shape_of_stage(stage)).key -%}
select * from (
  select *, max(case when _sluice__along then 1 end) over (partition by coalesce({{ key }}, _sluice__print)) as _sluice__wanted
  from (
{{ held }}
  ) as _sluice_held
) as _sluice_held
where _sluice__wanted = 1
{%- endmacro %}


{# A query for the groups whose bad row was dropped or is gone, and of which the batch has no row but those that are held. #}
{% macro _groups_without_a_cause_sql(stage, known) -%}
{%- set group, quarantine = sluice._group_sql(stage), stage.quarantine.relation -%}
select _sluice__group
from (
  select {{ group }} as _sluice__group, case when {{ sluice._only_goes_along() }} then 0 else 1 end as _sluice__other
  from {{ quarantine }} as _sluice_held
  union all
  select {{ group }}, 1
  from {{ stage.rows }} as _sluice_offered
  {{ sluice._join_was_held(stage, known) }}
  where _sluice__was_held is null
) as _sluice_members
group by _sluice__group
having sum(_sluice__other) = 0
{%- endmacro %}


{% macro _only_goes_along() %}
  {{ return(sluice._breaks_any([{'name': 'withhold_together'}], '_sluice_rules')) }}
{% endmacro %}
