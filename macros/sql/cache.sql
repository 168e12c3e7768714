{# dbt's cache of relations, from which sluice learns what exists. #}

{# Tells the cache of a relation that sluice has made. #}
{% macro _note_made(relation) %}
  {% set own = sluice._engine().as_cached %}
  {% do sluice._load_schema(relation) %}
  {% do adapter.cache_added(sluice[own](relation) if own else relation) %}
{% endmacro %}


{# The cache takes a schema of which it has one relation for known in full. So the others have to be there first.
   Most adapters load them when they are first asked for any. A node can stand for its relation. #}
{% macro _load_schema(relation) %}
  {% set own = sluice._engine().cache_schema %}
  {% do sluice[own](relation) if own %}
{% endmacro %}
