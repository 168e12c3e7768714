{# What the rules of these models cannot promise in this run. #}
{% macro _mention_caveats(nodes) %}
  {% set outdated, every = sluice._outdated_adapter(), sluice._override().every %}
  {% set views = nodes | selectattr('config.materialized', 'equalto', 'view') | list %}
  {% do log('[WARNING]: ' ~ outdated, info=true) if outdated %}
  {% do log('sluice: sluice_override is ' ~ every ~ ', so the gate withholds and blocks nothing in this run.', info=true) if every %}
  {% do sluice._mention_unkept_views(views) if views and not every %}
{% endmacro %}


{% macro _mention_unkept_views(views) %}
  {% for node in views if sluice._plan(node).may_block and sluice._reads_rebuilt_rows(node) %}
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


{% macro _mention_no_replays(nodes) %}
  {% for node in nodes if node.config.get('materialized') == 'incremental' %}
    {% do sluice._mention_no_replay(node, sluice._has_rules(node.unique_id)) %}
  {% endfor %}
{% endmacro %}
