{# Getting past an error, which Jinja cannot catch. #}

{# SQL cannot catch one either, but it can ask what planning a query would give. #}
{% macro _duckdb_attempt(query, first) %}
  {% set sql %}
    select case when (plan ->> 'error_type') in ('binder', 'catalog', 'parser') then plan ->> 'error_message' end as error
    from (select json_serialize_plan({{ sluice._literal(query) }}) as plan)
  {% endset %}
  {% set error = sluice._fetch_after(first, sql)[0].error %}
  {{ return({'error': error} if error else {'row': sluice._fetch(query)[0]}) }}
{% endmacro %}


{# A variable outlives the transaction. #}
{% macro _duckdb_carry_over_rollback(sql) %}
  {% do sluice._run('set variable sluice_carried = (select list(_sluice__row) from (\n' ~ sql ~ '\n) as _sluice__row)') %}
  {% do sluice._run('rollback; begin') %}
  {{ return("select _sluice__row.* from (select unnest(getvariable('sluice_carried')) as _sluice__row)") }}
{% endmacro %}
