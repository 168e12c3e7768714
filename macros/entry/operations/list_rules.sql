{% macro list_rules(model=none) %}
  {% set nodes = [] %}
  {% for id in sluice._index().concerned if not model or graph.nodes[id].name | lower == model | trim | lower %}
    {% set plan = sluice._plan(graph.nodes[id]) %}
    {% do sluice._refuse(sluice._default_problems(plan.tests)) %}
    {% do nodes.append(graph.nodes[id]) if plan.ruled or plan.tests | selectattr('default') | list %}
  {% endfor %}
  {% if not nodes %}
    {% do print('No model' ~ (' named ' ~ model if model else '') ~ ' has a rule. '
      ~ 'A test becomes one with `config: {meta: {on_violation: ...}}`.') %}
    {{ return('') }}
  {% endif %}
  {% set undispatched = sluice._dispatch_problems(nodes[0]) %}
  {% for node in nodes | sort(attribute='unique_id') %}
    {% if loop.first or sluice._heading_for(node) != sluice._heading_for(loop.previtem) %}
      {% do print(sluice._heading_for(node)) %}
    {% endif %}
    {% set problems = undispatched + sluice._declaration_problems(node, sluice._slips()) %}
    {% for line in ([] if problems else sluice._rule_lines(node)) %}
      {% do print('  ' ~ line) %}
    {% endfor %}
    {% for test in sluice._tests_of(node) if test.ordinary_because %}
      {% do print('  ' ~ test.name ~ ' | ordinary test | ' ~ test.ordinary_because) %}
    {% endfor %}
    {% for problem in problems %}
      {% do print('  NOT ENFORCED: ' ~ problem) %}
    {% endfor %}
  {% endfor %}
{% endmacro %}


{# A test that belongs to no model stands for its source, or for itself. #}
{% macro _heading_for(node) %}
  {% if node.resource_type == 'test' %}
    {{ return(node.file_key_name.split('.')[-1] ~ ' (source)' if node.get('file_key_name') else node.name ~ ' (singular test)') }}
  {% endif %}
  {{ return(node.name ~ (' v' ~ node.version if node.get('version') else '') ~ ' (' ~ node.config.materialized ~ ')') }}
{% endmacro %}


{% macro _rule_lines(node) %}
  {% set lines = [] %}
  {% for test in sluice._tests_of(node) if test.action %}
    {% set unbuilt = [] %}
    {% for id in test.parents if id in graph.nodes and test.arguments.get('rules_from') %}
      {% do unbuilt.extend([] if sluice._existing(sluice._readable_relation(graph.nodes[id])) else [graph.nodes[id].name]) %}
    {% endfor %}
    {% if unbuilt %}
      {% do lines.append(test.name ~ ' | ' ~ test.action ~ ' | the rules in ' ~ unbuilt[0] ~ ', which is not built yet') %}
    {% else %}
      {% set found = sluice._rules_from([test], node) %}
      {% for rule in found.rules %}
        {% set action = sluice._action_in_words(rule) ~ (', in shadow' if rule.shadow else '') %}
        {% do lines.append([rule.name, action, sluice._how_enforced(rule, node), rule.condition.split() | join(' ')] | join(' | ')) %}
      {% endfor %}
      {% for problem in found.problems %}
        {% do lines.append('NOT ENFORCED: ' ~ problem) %}
      {% endfor %}
    {% endif %}
  {% endfor %}
  {{ return(lines) }}
{% endmacro %}


{% macro _how_enforced(rule, node) %}
  {% set materialized = node.config.materialized %}
  {% if materialized in sluice._native_materializations() %}
    {{ return('native expectation') }}
  {% endif %}
  {% set ways = ['filter in the view' if materialized == 'view' and rule.action in ['drop', 'quarantine']
    else {'row': 'gate, row by row', 'table': 'gate, on the whole write'}.get(rule.kind, 'gate, as a set')] %}
  {% do ways.extend(['blocks at ' ~ rule.blocks_if.text] if rule.blocks_if else []) %}
  {% set hooked = materialized != 'view' and sluice._constraint_hooks(node) %}
  {% set table = sluice._constrained_table(node, sluice._node_relation(node), sluice._existing(sluice._node_relation(node))) if hooked %}
  {% if hooked and rule.name in sluice._wanted_constraints(dict(table, tests=[rule.test])) | map(attribute='rule') | list %}
    {% do ways.append('constraint') %}
  {% endif %}
  {{ return(ways | join(', ')) }}
{% endmacro %}
