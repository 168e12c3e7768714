{# The package's `on-run-start` hook: checks what is selected, and prepares what the rules will need. #}
{% macro _start_run() %}
  {% if not execute or flags.WHICH not in ['build', 'run', 'retry', 'test', 'seed', 'snapshot'] %}
    {{ return('') }}
  {% endif %}
  {% if sluice._retrying() %}
    {{ return(sluice._start_retry()) }}
  {% endif %}
  {% set ruled = sluice._ruled(selected_resources) %}
  {% set selected, built = [], [] %}
  {% for id in selected_resources if id in graph['nodes'] %}
    {% do selected.append(graph['nodes'][id]) %}
    {% if id in ruled and graph['nodes'][id]['resource_type'] != 'test' %}
      {% do built.append(graph['nodes'][id]) %}
    {% endif %}
  {% endfor %}
  {% do sluice._logs_tests() %}
  {% do sluice._refuse(sluice._selection_problems(selected, built)) %}

  {% if built %}
    {% do sluice._prepare_for(built) %}
    {% do sluice._mention_caveats(built) %}
  {% endif %}
  {% if sluice._building() and sluice._switch('sluice_replay') %}
    {% for node in selected if node.config.get('materialized') == 'incremental' %}
      {% do sluice._mention_no_replay(node, node.unique_id in ruled) %}
    {% endfor %}
  {% endif %}
  {% if sluice._native_materializations() and selected and not sluice._dispatch_problems(selected[0]) %}
    {% do sluice._hide_changed_natives() %}
  {% endif %}
  {{ return('') }}
{% endmacro %}


{# Any model with rules may be built. Its declarations are checked when it reaches the gate. #}
{% macro _start_retry() %}
  {% set nodes = [] %}
  {% for id in (sluice._ruled() if sluice._building() else []) if not sluice._no_gate_because(graph.nodes[id]) %}
    {% do nodes.append(graph.nodes[id]) %}
  {% endfor %}
  {% if nodes %}
    {% do sluice._prepare_for(nodes) %}
  {% endif %}
  {{ return('') }}
{% endmacro %}


{# Makes the log and the quarantines' schema, and notes what each model's relation is `before` the run, or none. #}
{% macro _prepare_for(nodes) %}
  {% if not sluice._trial_run() %}
    {% do sluice._prepare_log() %}
  {% endif %}
  {% set before, schemas = {}, {} %}
  {% for node in nodes %}
    {% set relation = sluice._node_relation(node) %}
    {% do sluice._load_schema(relation) %}
    {% do before.update({node.unique_id: sluice._existing(relation)}) %}
    {% if var('sluice_quarantine_schema', none) %}
      {% do schemas.update({node.database: sluice._companion(relation, 'quarantine')}) %}
    {% endif %}
  {% endfor %}
  {% do sluice._remember('before', before) %}
  {% for companion in schemas.values() %}
    {% do sluice._create_if_missing(companion) %}
    {% do sluice._load_schema(companion) %}
  {% endfor %}
  {% do sluice._refuse(sluice._early_drop_problems(nodes, before)) %}
{% endmacro %}


{# What the rules of these models cannot promise in this run. #}
{% macro _mention_caveats(nodes) %}
  {% if sluice._outdated_adapter() %}
    {% do log('[WARNING]: ' ~ sluice._outdated_adapter(), info=true) %}
  {% endif %}
  {% if sluice._override().every %}
    {% do log('sluice: sluice_override is ' ~ sluice._override().every
      ~ ', so the gate withholds and blocks nothing in this run.', info=true) %}
    {{ return(none) }}
  {% endif %}
  {% for node in nodes if node.config.materialized == 'view' and sluice._may_block(node) and sluice._reads_rebuilt_rows(node) %}
    {% do sluice._say(node.name, none, 'it is a view over a table that this run writes, so a rule that blocks it cannot keep the last '
      ~ 'good rows. Make it a table, or put the rule on the model that it reads.') %}
  {% endfor %}
{% endmacro %}


{# Whether this run writes a table that a view reads, through any number of views. #}
{% macro _reads_rebuilt_rows(view) %}
  {% set reached = [view.unique_id] %}
  {% for _ in range(graph.nodes | length) %}
    {% if loop.index > reached | length %}
      {{ return(false) }}
    {% endif %}
    {% for id in graph.nodes[reached[loop.index0]].depends_on.nodes if id in graph.nodes and id not in reached %}
      {% if graph.nodes[id].config.materialized in ['view', 'ephemeral'] %}
        {% do reached.append(id) %}
      {% elif id in selected_resources %}
        {{ return(true) }}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}
