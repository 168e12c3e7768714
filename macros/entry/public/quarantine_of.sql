{% macro quarantine_of(relation) %}
  {% if not execute %}
    {{ return(relation) }}
  {% elif relation is string or not relation.schema %}
    {% do sluice._refuse(["quarantine_of was given " ~ relation
      ~ ". Give it the ref of a model that is stored, as in quarantine_of(ref('orders'))."]) %}
  {% endif %}
  {% set quarantine = sluice._companion(relation, 'quarantine') %}
  {% set existing = sluice._existing(quarantine) %}
  {% if existing and not (relation | string).startswith('(') %}
    {{ return(quarantine) }}
  {% elif existing %}
    {# `--empty`, `--sample` and microbatches narrow a ref, and narrow its quarantine alike. #}
    {{ return(relation.incorporate(path={'schema': quarantine.schema, 'identifier': quarantine.identifier})) }}
  {% endif %}

  {{ return(sluice._bare_subquery('select *, ' ~ sluice._never_held_sql() ~ ' from ' ~ sluice._unfiltered(relation) ~ ' where false')) }}
{% endmacro %}
