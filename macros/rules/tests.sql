{# Test nodes become test records. #}

{# A node's tests as records, with the constraints of its contract that are opted in. #}
{% macro _tests_of(node) %}
  {% set known = sluice._recall('tests:' ~ node.unique_id) %}
  {% if known %}
    {{ return(known) }}
  {% endif %}
  {% set index, tests = sluice._index(), [] %}
  {% for test in index.tests.get(node.unique_id, []) | sort(attribute='name') %}
    {% do tests.append(sluice._test_record(test)) %}
  {% endfor %}
  {% do tests.extend(index.contracts.get(node.unique_id, [])) %}
  {% set settled = sluice._with_defaults(tests, node) if node.unique_id in index.defaulted else tests %}
  {{ return(sluice._remember('tests:' ~ node.unique_id, settled)) }}
{% endmacro %}


{# Whether a rule of the node may block its write. Any row of a rule table may have the action `fail`. #}
{% macro _may_block(node) %}
  {% for test in sluice._tests_of(node) if test.enforced and test.severity == 'error' %}
    {% if test.action == 'fail' or sluice._has_own_error_if(test) or test.arguments.get('rules_from') %}
      {{ return(true) }}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{# The record of one test, by its id. #}
{% macro _test_of(id) %}
  {% set owner = graph.nodes[sluice._owner_of(graph.nodes[id])] %}
  {{ return(sluice._tests_of(owner) | selectattr('id', 'equalto', id) | first) }}
{% endmacro %}


{# What a test node declares. `type` is `<package>.<test>`, by the macro that dbt found for it, and none for a
   singular test. `arguments` are not rendered yet. `parents` are the other nodes that it reads. #}
{% macro _test_record(node) %}
  {% set declared = node.get('test_metadata') or {} %}
  {% set macros = node.get('depends_on', {}).get('macros') or [] %}
  {% set packages = [] %}
  {% for id in macros if id.endswith('.test_' ~ declared.get('name')) and declared.get('namespace') in [none, id.split('.')[1]] %}
    {% do packages.append(id.split('.')[1]) %}
  {% endfor %}
  {% set arguments = {} %}
  {% for key, value in (declared.get('kwargs') or {}).items() if key != 'model' %}
    {% do arguments.update({key: value}) %}
  {% endfor %}
  {% set config = node.config %}
  {% set meta = sluice._meta(node) %}
  {% set test = {
    'id': node.get('unique_id'),
    'name': node.name,
    'package': node.get('package_name') or project_name,
    'type': (packages[0] if packages else declared.get('namespace') or 'dbt') ~ '.' ~ declared.name if declared else none,
    'arguments': arguments,
    'parents': (node.get('depends_on', {}).get('nodes') or []) | reject('equalto', sluice._owner_of(node)) | list,
    'meta': meta,
    'message': (meta.get('message') or '') | string | trim or none,
    'where': config.get('where') or none,
    'severity': sluice._word(config.get('severity') or 'error'),
    'warn_if': sluice._threshold(config.get('warn_if')),
    'error_if': sluice._threshold(config.get('error_if')),
    'fail_calc': none if (config.get('fail_calc') or 'count(*)') | lower | replace(' ', '') == 'count(*)' else config.fail_calc,
  } %}
  {{ return(sluice._with_action(test, sluice._action(meta.get('on_violation')))) }}
{% endmacro %}


{# A test with its `action`, which is none for an ordinary test. One that has an action is either `enforced`, or in
   `shadow`: judged and logged at the gate, and otherwise left the ordinary test that it was. #}
{% macro _with_action(test, action) %}
  {% set shadow = action
    and (sluice._override().every == 'shadow' or sluice._boolean(test.meta.get('shadow'), '`shadow` of ' ~ test.name)) %}
  {{ return(dict(test, action=action, shadow=true if shadow else false, enforced=true if action and not shadow else false)) }}
{% endmacro %}
