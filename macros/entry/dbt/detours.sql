{# What several adapters need where they leave dbt's usual path. engines/<name>/adapter.sql calls these. #}

{% macro _drop_unless_spared(relation) %}
  {% if sluice._building() and sluice._spare(relation) %}
    {{ return('') }}
  {% endif %}
  {{ return(sluice._next_macro('drop_relation', adapter.dispatch('drop_relation'))(relation)) }}
{% endmacro %}


{% macro _compare_published_columns(sql) %}
  {% set compare = sluice._next_macro('get_assert_columns_equivalent', adapter.dispatch('get_assert_columns_equivalent')) %}
  {% if sluice._building() and sluice._names_in_meta(model, 'quarantine_only') and sluice._is_own_query(sql) %}
    {% set query = sluice._without_final_semicolon(sql) %}
    {% set published = sluice._column_roles(model, sluice._query_columns(query)).columns | rejectattr('unpublished') | list %}
    {{ return(compare('select ' ~ sluice._column_list(published) ~ ' from (\n' ~ query ~ '\n) as _sluice_offered')) }}
  {% endif %}
  {{ return(compare(sql)) }}
{% endmacro %}
