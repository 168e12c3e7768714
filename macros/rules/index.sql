{# One scan of the graph for each invocation:
     tests       the generic and singular test nodes, by the id of the node that they are attached to
     contracts   the records of the contract's constraints that are rules, by the id of their model
     declared    the ids of the nodes that ask for the gate themselves: see `_has_rules`
     defaulted   the ids of the nodes that have a test under a default, and `defaults`, the values of those
     percentages the ids of the nodes that have a test with a percentage threshold
     watched     the ids of the nodes that have a test of a kind that a feature adds
     shadows     whether any test has the key `shadow`
     slips       keys on tests that look like sluice's but that it does not read, each with what it looks like
   Tests go by `_owner_of`. #}
{% macro _index() %}
  {% set known = sluice._recall('index') %}
  {% if known %}
    {{ return(known) }}
  {% endif %}
  {% set index = {
    'tests': {}, 'contracts': {}, 'declared': {}, 'defaulted': {}, 'defaults': {}, 'percentages': {}, 'watched': {}, 'slips': {},
  } %}
  {% set in_meta, in_config, in_arguments = {}, {}, {} %}
  {% for node in graph['nodes'].values() %}
    {% set config = node['config'] %}
    {% if node['resource_type'] == 'test' %}
      {% set owner = node['attached_node'] if node.get('attached_node') in graph['nodes'] else sluice._owner_of(node) %}
      {% do index['tests'].update({owner: index['tests'].get(owner, []) + [node]}) %}
      {% set meta = sluice._meta(node) if config.get('meta') or node.get('meta') else {} %}
      {% if meta and sluice._action(meta.get('on_violation')) %}
        {% do index['declared'].update({owner: true}) %}
      {% elif meta and sluice._default_in(meta) %}
        {% do index['defaulted'].update({owner: true}) %}
        {% do index['defaults'].update({sluice._default_in(meta): meta['default_on_violation']}) %}
      {% endif %}
      {% if '%' in config.get('warn_if') ~ config.get('error_if') %}
        {% do index['percentages'].update({owner: true}) %}
      {% endif %}
      {% set declared = node.get('test_metadata') or {} %}
      {% if declared.get('namespace') == 'sluice' and sluice._is_added_kind(node) %}
        {% do index['watched'].update({owner: true}) %}
      {% endif %}
      {% do in_meta.update(meta) %}
      {% do in_config.update(config) %}
      {% do in_arguments.update(declared.get('kwargs') or {}) %}
    {% elif node['resource_type'] in ['model', 'snapshot'] and (config.get('meta') or node.get('meta') or sluice._has_contract(node)) %}
      {% set contract = sluice._contract_tests(node) if node['resource_type'] == 'model' else [] %}
      {% do index['contracts'].update({node['unique_id']: contract}) %}
      {% if contract or sluice._meta(node).get('quarantine_only') %}
        {% do index['declared'].update({node['unique_id']: true}) %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {% do index['slips'].update(sluice._slips(in_meta, in_config, in_arguments)) %}
  {{ return(sluice._remember('index', dict(index, shadows='shadow' in in_meta))) }}
{% endmacro %}


{# Whether a node's write passes the gate. Which tests take a default is worked out only for the nodes that are asked
   about, since a project may have thousands. #}
{% macro _has_rules(id) %}
  {% set index = sluice._index() %}
  {{ return(id in index.declared or (id in index.defaulted and sluice._tests_of(graph.nodes[id]) | selectattr('action') | list)) }}
{% endmacro %}


{# Those of the nodes `ids` that have rules. By default, of all nodes. #}
{% macro _ruled(ids=none) %}
  {% set index, ruled = sluice._index(), [] %}
  {% set candidates = dict(index.declared, **index.defaulted) %}
  {% for id in (candidates if ids is none else ids) if id in candidates and sluice._has_rules(id) %}
    {% do ruled.append(id) %}
  {% endfor %}
  {{ return(ruled) }}
{% endmacro %}


{# The id of the model, seed or snapshot that a test is declared on. Any other test, such as a source's, is its own
   owner. dbt leaves `attached_node` empty or stale when a package tests a model that it does not have, or has
   disabled. The test's `model` argument then tells which of its parents it means. #}
{% macro _owner_of(test_node) %}
  {% if test_node.get('attached_node') in graph['nodes'] %}
    {{ return(test_node['attached_node']) }}
  {% endif %}
  {% set tested = ((test_node.get('test_metadata') or {}).get('kwargs') or {}).get('model', '') %}
  {% for id in (test_node.get('depends_on') or {}).get('nodes') or [] if id in graph['nodes'] %}
    {% if "ref('" ~ graph['nodes'][id]['name'] ~ "'" in tested %}
      {{ return(id) }}
    {% endif %}
  {% endfor %}
  {{ return(test_node['unique_id']) }}
{% endmacro %}


{% macro _is_added_kind(test_node) %}
  {% set declared = test_node.get('test_metadata') or {} %}
  {{ return(declared.get('namespace') == 'sluice' and sluice['_rule_kind__' ~ declared['name']] is defined) }}
{% endmacro %}
