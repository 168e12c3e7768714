{% test expect_complete(model, of=none, max_held=0, measure=none, where=none, column_name=none) %}
  {{ config(**sluice._history_config()) }}
  {{ sluice._history_test_sql({'max_held': max_held, 'measure': measure, 'where': where}) if execute }}
{% endtest %}
