{% macro held_keys(column) %}
  {% set stored = execute and model.resource_type in ['model', 'snapshot'] and model.config.materialized != 'ephemeral' %}
  {% set quarantine = sluice._own_companion(this, 'quarantine') if stored else none %}
  {% set name = sluice._as_column(column | string | trim) %}
  {% if quarantine and quarantine.type == 'table' and model.config.materialized != 'view' %}
    {{ return('(select _sluice_held.' ~ name ~ ' from ' ~ quarantine ~ ' as _sluice_held where _sluice_held.' ~ name ~ ' is not null)') }}
  {% elif stored and is_incremental() %}
    {{ return('(select _sluice_stored.' ~ name ~ ' from ' ~ this ~ ' as _sluice_stored where false)') }}
  {% endif %}
  {{ return('(null)') }}
{% endmacro %}
