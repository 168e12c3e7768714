{# From a `measure` macro's finding to the query of an ordinary test. #}

{# The running test's record and the node that it is attached to, once its declaration is seen to be sound. #}
{% macro _watching(arguments) %}
  {% set test = sluice._test_of(model.unique_id) %}
  {% set node = graph.nodes[sluice._owner_of(model)] %}
  {% do sluice._refuse(sluice._watch_problems(test, node, arguments)) %}
  {{ return({'test': test, 'node': node}) }}
{% endmacro %}


{# The query of a test that reads the log or the quarantines: one row, with the message, if it fails. A rule's test has the gate's
   verdict, and needs this only to store its failures. #}
{% macro _history_test_sql(arguments) %}
  {% set watched = sluice._watching(arguments) %}
  {% set test = watched.test %}
  {% set finding = sluice._unjudged('that is done when the test runs') %}
  {% if flags.WHICH in ['build', 'test', 'retry', 'show'] and (not test.enforced or should_store_failures()) %}
    {% set finding = sluice._finding(test.measure, {'arguments': arguments, 'test': test}, {'node': watched.node, 'mode': 'scan'}, none) %}
    {% do sluice._tell(watched.node, test.name, finding) if not test.enforced %}
  {% endif %}
  {{ return('select * from (select cast(' ~ sluice._literal(finding.message) ~ ' as ' ~ dbt.type_string()
    ~ ') as message) as finding where ' ~ ('true' if finding.failures else 'false')) }}
{% endmacro %}
