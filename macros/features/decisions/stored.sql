{# Finding decided rows in the model's table, which has them with their corrections and in its own types. A statement with these
   has to come after those of `_try_cast_setup`. #}

{# The rows of `table`, which has these `columns`, each with a `_waiver_flag` for each waived rule, to put after `from`. #}
{% macro _with_waiver_flags(standing, table, columns) %}
  {% set flags, matches = sluice._waiver_flags(standing), [] %}
  {% for match in sluice._matches(standing, columns) if 'accept' in match.kinds and match.ids %}
    {% do matches.append(match) %}
  {% endfor %}
  {% set sql -%}
(
  with _sluice_corrected as (
{{ sluice._as_corrected_sql(standing) }}
  )
  select _sluice_stored.*
  {%- for flag in flags %},
    (false{% for _ in matches %} or {{ flag }}_{{ loop.index }} is not null{% endfor %}) as {{ flag }}
  {%- endfor %}
  from (select * from {{ table }}) as _sluice_stored
  {%- for match in matches %}
  {%- set number = loop.index %}
  left join (
    select {{ match.by.earlier }} as _sluice__accepted_{{ number }}
      {%- for flag in flags %}, max(case when {{ flag }} then 1 end) as {{ flag }}_{{ number }}{% endfor %}
    from _sluice_corrected
    where _sluice_decision = 'accept' and {{ match.among }}
    group by 1
  ) as _sluice_waivers_{{ number }} on {{ match.by.present }} = _sluice__accepted_{{ number }}
  {%- endfor %}
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# A query for the identity of each decided row that `table` has, as `_sluice__found`. `how` names the comparison: see `_matches`. #}
{% macro _stored_identities_sql(standing, table, columns, how) -%}
with _sluice_corrected as (
{{ sluice._as_corrected_sql(standing) }}
)
select distinct _sluice__found from (
  select {{ sluice._null_text() }} as _sluice__found
{%- for match in sluice._matches(standing, columns) if match.ids and match.kinds != ['discard'] %}
  union all
  select _sluice__identity from _sluice_corrected
  where {{ match.among }} and {{ match[how].earlier }} in (
    select {{ match[how].present }} from {{ table }} as _sluice_stored
    where {{ match[how].near }} in (select {{ match[how].near }} from _sluice_corrected)
  )
{%- endfor %}
) as _sluice_found
{%- endmacro %}


{# The decisions, with the corrections and the waivers that their own rows have. #}
{% macro _as_corrected_sql(standing) %}
  {% set local_times = standing.columns | selectattr('local') | map(attribute='local.quoted') | list %}
  {% set carried = sluice._as_they_are(['_sluice_decision', '_sluice_columns', '_sluice_basis'] + local_times) %}
  {{ return(sluice._decided_sql(standing, standing.rows, sluice._models_columns(standing.columns), carried)) }}
{% endmacro %}
