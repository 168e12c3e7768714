{# What the rules of these models cannot promise in this run. #}
{% macro _mention_caveats(nodes) %}
  {% set outdated, every = sluice._outdated_adapter(), sluice._override().every %}
  {% set views = nodes | selectattr('config.materialized', 'equalto', 'view') | list %}
  {% do log('[WARNING]: ' ~ outdated, info=true) if outdated %}
  {% do log('sluice: sluice_override is ' ~ every ~ ', so the gate withholds and blocks nothing in this run.', info=true) if every %}
  {% do sluice._mention_unkept_views(views) if views and not every %}
{% endmacro %}


{# A view shows the rows of the tables that it reads, through any number of views. #}
{% macro _mention_unkept_views(views) %}
  {% set live = ['view', 'ephemeral'] %}
  {% for node in views if sluice._plan(node).may_block %}
    {% set tables = sluice._ancestors(node, through=live) | rejectattr('config.materialized', 'in', live) %}
    {% if tables | selectattr('unique_id', 'in', selected_resources) | list %}
      {% do sluice._say(node.name, none, 'it is a view over a table that this run writes, so a rule that blocks it cannot keep the last '
        ~ 'good rows. Make it a table, or put the rule on the model that it reads.') %}
    {% endif %}
  {% endfor %}
{% endmacro %}


{% macro _mention_no_replays(nodes) %}
  {% for node in nodes if node.config.get('materialized') == 'incremental' %}
    {% do sluice._mention_no_replay(node, sluice._has_rules(node.unique_id)) %}
  {% endfor %}
{% endmacro %}
