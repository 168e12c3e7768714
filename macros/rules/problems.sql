{# All that is wrong with a node's rules and thresholds, as far as it can be told before the run. #}
{% macro _problems_of(node) %}
  {% set index = sluice._index() %}
  {% set subject = node.name if node.resource_type != 'test' else (node.get('file_key_name') or node.name) %}
  {% set problems = [] %}
  {% for test_node in index.tests.get(node.unique_id, []) if index.slips %}
    {% for problem in sluice._misplaced_keys(test_node, index.slips) %}
      {% do problems.append(sluice._problem(subject, test_node.name, problem)) %}
    {% endfor %}
  {% endfor %}
  {% set ruled = sluice._has_rules(node.unique_id) %}
  {% if not ruled and node.unique_id not in index.percentages %}
    {{ return(problems) }}
  {% endif %}

  {% set tests = sluice._tests_of(node) %}
  {% set no_gate = sluice._no_gate_because(node) %}
  {% for test in tests %}
    {% set own = [] if not test.action or test.defaulted
      else [no_gate ~ ' Or set `on_violation: none` to keep an ordinary test.'] if no_gate
      else sluice._rule_problems(test, node) %}
    {% for problem in own + sluice._threshold_problems(test) %}
      {% do problems.append(sluice._problem(subject, test.name, problem)) %}
    {% endfor %}
    {% if test.action and not test.defaulted and test.severity == 'warn' and sluice._has_own_error_if(test) %}
      {% set text = '`error_if` has no effect, because `severity: warn` never blocks.' %}
      {% do exceptions.warn('sluice: ' ~ sluice._problem(subject, test.name, text)) %}
    {% endif %}
  {% endfor %}
  {% if ruled %}
    {% for problem in sluice._unpublished_problems(node) + ([] if no_gate else sluice._model_problems(node, tests)) %}
      {% do problems.append(sluice._problem(subject, none, problem)) %}
    {% endfor %}
  {% endif %}
  {{ return(problems) }}
{% endmacro %}


{# What the gate would find in a run that is stopping anyway, so that all can be mended at once. #}
{% macro _problems_at_the_gate(node) %}
  {% set tests = [] %}
  {% for test in sluice._tests_of(node) if test.action and not test.parents and not test.arguments.get('rules_from') %}
    {% do tests.extend([] if sluice._rule_problems(test, node) else [test]) %}
  {% endfor %}
  {{ return(sluice._rules_from(tests, node).problems) }}
{% endmacro %}
