{# Some adapters drop the old table before they ask for the new one. That drop waits until the write is decided. #}

{# Whether the drop of `relation` is put off. It is if the relation is that of a model whose gate is still to come. #}
{% macro _spare(relation) %}
  {% for node in sluice._recall('gated') or [] if (node.alias or node.name) | lower == relation.identifier | lower %}
    {% if sluice._location(node) == sluice._location(relation) and not sluice._tickets_of(node.unique_id) and not sluice._is_native(node) %}
      {% do sluice._remember('spared:' ~ node.unique_id, relation) %}
      {{ return(true) }}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{% macro _drop_spared_table(node) %}
  {% do adapter.drop_relation(sluice._take('spared:' ~ node.unique_id)) if sluice._recall('spared:' ~ node.unique_id) %}
{% endmacro %}


{# The adapter has taken the table out of dbt's cache. #}
{% macro _keep_spared_table(node) %}
  {% set relation = sluice._take('spared:' ~ node.unique_id) %}
  {% if relation %}
    {% do adapter.cache_added(relation) %}
  {% endif %}
{% endmacro %}
