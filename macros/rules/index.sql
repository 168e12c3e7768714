{# The one scan of the graph in an invocation. It calls no macro for a test, since a project may have thousands.
     tests       the generic and singular test nodes, by the id of their owner: see `_owner_of`
     concerned   the ids of the nodes that may have something to do with sluice. Only their plans tell what
     in_meta, in_config, in_arguments    all the keys that tests have there #}
{% macro _index() %}
  {% set known = sluice._recall('index') %}
  {% if known %}
    {{ return(known) }}
  {% endif %}
  {% set tests, concerned, in_meta, in_config, in_arguments = {}, {}, {}, {}, {} %}
  {% for node in graph['nodes'].values() %}
    {% set config, declared = node['config'], node['test_metadata'] or {} %}
    {% set meta = config['meta'] or node['meta'] %}
    {% if node['resource_type'] == 'test' %}
      {% set owner = node['attached_node'] if node['attached_node'] in graph['nodes'] else sluice._owner_of(node) %}
      {% do tests.update({owner: (tests[owner] or []) + [node]}) %}
      {% do concerned.update({owner: true}) if meta or declared['namespace'] == 'sluice' or '%' in config['warn_if'] ~ config['error_if'] %}
      {% do in_meta.update(meta) if meta %}
      {% do in_config.update(config) %}
      {% do in_arguments.update(declared['kwargs'] or {}) %}
    {% elif meta or (config['contract'] or {})['enforced'] or config['hard_deletes'] or config['invalidate_hard_deletes'] %}
      {% do concerned.update({node['unique_id']: true}) %}
    {% endif %}
  {% endfor %}
  {% set index = {'tests': tests, 'concerned': concerned, 'in_meta': in_meta, 'in_config': in_config, 'in_arguments': in_arguments} %}
  {{ return(sluice._remember('index', index)) }}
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
