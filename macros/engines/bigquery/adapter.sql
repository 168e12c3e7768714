{# Where dbt-bigquery enters sluice by a path of its own. Unless it has made a temporary table first, it puts the model's
   query straight into its merge. #}

{% macro bigquery__get_merge_sql(target, source) %}
  {% set merge = sluice._next_macro('get_merge_sql', adapter.dispatch('get_merge_sql')) %}
  {{ return(sluice._merge_at_the_gate(merge, target, source, varargs, kwargs)) }}
{% endmacro %}


{% macro bigquery__get_insert_overwrite_merge_sql(target, source) %}
  {% set merge = sluice._next_macro('get_insert_overwrite_merge_sql', adapter.dispatch('get_insert_overwrite_merge_sql')) %}
  {{ return(sluice._merge_at_the_gate(merge, target, source, varargs, kwargs)) }}
{% endmacro %}


{% macro _merge_at_the_gate(merge, relation, source, after, keywords) %}
  {{ return(sluice._at_the_gate(source, {
    'macro': merge, 'before': [relation], 'after': after, 'keywords': keywords,
    'relation': relation, 'temporary': false, 'bracketed': true,
  })) }}
{% endmacro %}
