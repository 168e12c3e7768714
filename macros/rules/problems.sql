{# All that is wrong with a node's rules and thresholds, as far as it can be told before the run. #}
{% macro _problems_of(node) %}
  {% set plan, problems = sluice._plan(node), [] %}
  {% set no_gate = sluice._no_gate_because(node) if plan.ruled else none %}
  {% for test in plan.tests %}
    {% set is_odd = not (test.warn_if.operator and test.error_if.operator) or (test.default and not test.defaulted) %}
    {% set has_doubts = no_gate or test.problems or test.parents or test.from_contract or test.own_error_if %}
    {% set is_doubted = test.action and not test.defaulted and (has_doubts or node.resource_type == 'snapshot') %}
    {% do problems.extend(sluice._problems_of_test(test, node, no_gate)) if is_odd or is_doubted %}
  {% endfor %}
  {% set of_the_model = sluice._model_problems(node, plan.tests, no_gate) if plan.ruled else [] %}
  {{ return(problems + (sluice._problems_about(node, of_the_model) if of_the_model else [])) }}
{% endmacro %}


{# What the gate would find in these nodes in a run that is stopping anyway, so that all can be mended at once. #}
{% macro _problems_at_the_gate(nodes) %}
  {% set problems = [] %}
  {% for node in nodes %}
    {% for test in sluice._tests_of(node) if test.action and not test.parents and not test.arguments.get('rules_from') %}
      {% do problems.extend([] if sluice._rule_problems(test, node) else sluice._rules_from([test], node).problems) %}
    {% endfor %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# The name that dbt makes up for an `expect_all` tells a person nothing, so its entries go by their own. #}
{% macro _fault_problems(node, faults) %}
  {% set problems = [] %}
  {% for fault in faults %}
    {% set unnamed = fault.name and fault.test.name.startswith('sluice_expect_all_') %}
    {% set label = fault.rule or [fault.name, none if unnamed else fault.test.name] | select | join(' of ') %}
    {% do problems.append(sluice._problem(node.name, label, fault.problem)) %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{% macro _problems_of_test(test, node, no_gate) %}
  {% set asked, problems = test.action and not test.defaulted, sluice._default_problems([test]) %}
  {% set own = [] if not asked
    else [no_gate ~ ' Or set `on_violation: none` to keep an ordinary test.'] if no_gate
    else sluice._rule_problems(test, node) %}
  {% for problem in own + sluice._threshold_problems(test) %}
    {% do problems.append(sluice._problem(sluice._subject(node), test.name, problem)) %}
  {% endfor %}
  {% if asked and test.severity == 'warn' and test.own_error_if %}
    {% set text = '`error_if` has no effect, because `severity: warn` never blocks.' %}
    {% do exceptions.warn('sluice: ' ~ sluice._problem(sluice._subject(node), test.name, text)) %}
  {% endif %}
  {{ return(problems) }}
{% endmacro %}


{# What a message calls the owner of a test. #}
{% macro _subject(node) %}
  {{ return(node.name if node.resource_type != 'test' else (node.get('file_key_name') or node.name)) }}
{% endmacro %}


{# A test from a default is left out for its `faults`. Any other stops the write, and so does a clash among the `rules`. #}
{% macro _answer_faults(node, rules, faults) %}
  {% for fault in faults | selectattr('test.defaulted') | unique(case_sensitive=true, attribute='test.id') %}
    {% do sluice._leave_out(node, fault.test.name, 'of this: ' ~ sluice._fault_problems(node, [fault])[0].rstrip('.')) %}
  {% endfor %}
  {% set problems, seen = sluice._fault_problems(node, faults | rejectattr('test.defaulted') | list), {} %}
  {% for rule in rules %}
    {% if rule.name in seen %}
      {% do problems.append(sluice._problem(node.name, rule.name, 'the tests ' ~ seen[rule.name] ~ ' and ' ~ rule.test.name
        ~ ' both have a rule of this name, so its rows and counts would be mixed. Rename one.')) %}
    {% endif %}
    {% do seen.update({rule.name: rule.test.name}) %}
  {% endfor %}
  {% if rules | length > 1500 %}
    {% do problems.append(sluice._problem(node.name, none, 'it has more than 1,500 rules, which is the limit for one model.')) %}
  {% endif %}
  {% do sluice._refuse(problems) %}
{% endmacro %}


{# A fault for each of the `rules` of a test that only warns, to which its rule table gives the action `fail`. #}
{% macro _blocking_warnings(rules) %}
  {% set faults = [] %}
  {% for rule in rules if rule.declared == 'fail' and not rule.overridden %}
    {% do faults.append({'rule': rule.name, 'test': rule.test, 'problem': sluice._fail_but_warn()}) %}
  {% endfor %}
  {{ return(faults) }}
{% endmacro %}
