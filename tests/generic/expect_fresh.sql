{% test expect_fresh(model, loaded_at_field=none, warn_after=none, error_after=none, column_name=none) %}
  {{ config(**sluice._freshness_config()) }}
  {% set arguments = {
    'loaded_at_field': loaded_at_field, 'warn_after': warn_after,
    'error_after': error_after, 'column_name': column_name,
  } %}
  {{ sluice._freshness_test_sql(model, arguments) if execute }}
{% endtest %}
