{# `default_on_violation` makes a rule of each test that is on the list in safe_list.sql. The others stay ordinary tests. #}

{# A node's `tests`, where each that cannot take its default is ordinary, and `ordinary_because` says why. One that can has
   its rules as `found`, unless they have to be rendered anew at the gate. #}
{% macro _with_defaults(tests, node) %}
  {% set taken = tests | selectattr('action') | rejectattr('defaulted') | map(attribute='name') | list %}
  {% set of_the_model, resolved, plainly = {}, [], sluice._writes_plainly(node) %}
  {% for action in tests | selectattr('defaulted') | map(attribute='action') | unique %}
    {% do of_the_model.update({action: sluice._why_the_model_takes_no_default(node, action)}) %}
  {% endfor %}
  {% for test in tests %}
    {% set is_unusual = test.kind == 'table' or test.templated or test.parents or test.where or test.problems or test.reads_rule_table %}
    {% set is_usual = plainly and test.any_row_counts and not is_unusual %}
    {% set reason = of_the_model[test.action] or (none if is_usual else sluice._why_no_default(test, node)) if test.defaulted else none %}
    {% set found = sluice._rules_of_test(test, node) if test.defaulted and not (reason or test.parents) else none %}
    {% set names = found.rules | map(attribute='name') | list if found else [test.name] %}
    {% if not test.defaulted %}
      {% do resolved.append(test) %}
    {% elif reason or (found and (found.faults or found.rules | selectattr('beyond') | list)) or names | select('in', taken) | list %}
      {% do resolved.append(sluice._left_ordinary(test, reason, found, names | select('in', taken) | list)) %}
    {% else %}
      {% do taken.extend(names) %}
      {% do resolved.append(test if test.templated or test.taught else dict(test, found=found)) %}
    {% endif %}
  {% endfor %}
  {{ return(resolved) }}
{% endmacro %}


{% macro _left_ordinary(test, reason, found, clashes) %}
  {% set because = reason or (found.faults[0].problem if found and found.faults
    else 'the model has another rule named ' ~ clashes[0] ~ '. Rename one.' if clashes
    else sluice._with_the_way_on(sluice._why_the_condition_is_unlisted(found.rules | map(attribute='sql') | join('\n')))) %}
  {{ return(dict(test, action=none, defaulted=false, enforced=false, shadow=false, overrides={}, ordinary_because=because)) }}
{% endmacro %}


{# A test that only warned goes on doing so. One on the whole table has no single rows to withhold. #}
{% macro _fitted_action(test, default) %}
  {{ return('warn' if test.severity == 'warn' or default == 'warn' else 'fail' if test.kind == 'table' else default) }}
{% endmacro %}


{% macro _why_the_model_takes_no_default(node, action) %}
  {% set no_gate = sluice._no_gate_because(node) %}
  {% set unlisted = none if no_gate else sluice._why_the_model_is_unlisted(node) %}
  {{ return(no_gate or (sluice._with_the_way_on(unlisted) if unlisted else (sluice._place_problems(node, [action]) + [none])[0])) }}
{% endmacro %}


{# Why a test cannot take its action by default, as far as its declaration shows, or none. #}
{% macro _why_no_default(test, node) %}
  {% set of_thresholds = sluice._threshold_problems(test) %}
  {% set unlisted = none if of_thresholds else sluice._why_the_test_is_unlisted(test, node) %}
  {{ return(sluice._with_the_way_on(unlisted) if unlisted else (sluice._rule_problems(test, node) + of_thresholds + [none])[0]) }}
{% endmacro %}


{% macro _with_the_way_on(reason) %}
  {{ return(reason ~ ' Give it an `on_violation` of its own to make it a rule.') }}
{% endmacro %}


{# A default that is no action would leave each of these `tests` as it was. #}
{% macro _default_problems(tests) %}
  {% set problems = [] %}
  {% for test in tests if test.default and test.default not in sluice._actions() %}
    {% do problems.append(sluice._unknown_action(test.meta.default_on_violation, 'default_on_violation')) %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# Says that a rule is not applied to this write, and keeps that for the end of the run. #}
{% macro _leave_out(node, name, reason) %}
  {% set key = 'left_out:' ~ node.unique_id %}
  {% do sluice._remember(key, dict(sluice._recall(key) or {}, **{name: reason})) %}
  {% do sluice._say(node.name, name, 'it is not applied before this write, because ' ~ reason ~ '. Only its test runs.') %}
{% endmacro %}
