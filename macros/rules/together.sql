{# A model's `withhold_together` is a rule of that name, so that it is counted, logged, waived and lifted like any other. No row
   breaks it by itself. The gate gives it to those that go with a withheld one: see gate/judging/together.sql. #}
{% macro _together_test(node) %}
  {{ return(sluice._test_record({
    'unique_id': node.unique_id ~ ':withhold_together',
    'name': 'withhold_together',
    'config': {'severity': 'warn', 'meta': {'on_violation': 'quarantine', 'constraint': false}},
    'test_metadata': {
      'namespace': 'sluice', 'name': 'withhold_together', 'kwargs': {'by': sluice._names_in_meta(node, 'withhold_together') | join(', ')},
    },
  }, node)) }}
{% endmacro %}


{% macro _entry__sluice__withhold_together() %}
  {{ return({'required': ['by'], 'optional': {}, 'violation': '_never_by_itself'}) }}
{% endmacro %}


{% macro _never_by_itself(arguments, entry) %}
  {{ return('false') }}
{% endmacro %}


{# That rule among `rules`, in a list that is empty if there is none or it is lifted. #}
{% macro _together_rules(rules) %}
  {{ return(sluice._withholding(rules | selectattr('test.type', 'equalto', 'sluice.withhold_together') | list)) }}
{% endmacro %}
