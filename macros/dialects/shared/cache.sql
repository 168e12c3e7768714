{# dbt's cache of relations, from which sluice learns what exists. #}

{# Tells the cache of a relation that sluice has made. #}
{% macro _note_made(relation) %}
  {% do sluice._load_schema(relation) %}
  {% do adapter.cache_added(adapter.dispatch('as_cached', 'sluice')(relation)) %}
{% endmacro %}

{% macro default__as_cached(relation) %}
  {{ return(relation) }}
{% endmacro %}


{# The cache takes a schema of which it has one relation for known in full. So the others have to be there first.
   Most adapters load them when they are first asked for any. #}
{% macro _load_schema(relation) %}
  {% do adapter.dispatch('cache_schema', 'sluice')(relation) %}
{% endmacro %}

{% macro default__cache_schema(relation) %}
{% endmacro %}
