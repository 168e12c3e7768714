{# Events for the nodes of a run that have no `write` row: those without rules, those that Lakeflow judges, those that dbt
   skipped, and those that failed before the gate. They tell which tables are stale. #}
{% macro _ungated_events(results) %}
  {% set events = [] %}
  {% for result in results if result.is_stored and not sluice._has_a_write_row(result) %}
    {% set node = graph.nodes[result.id] %}
    {% if result.status == 'success' %}
      {% do events.append(sluice._built_event(node)) %}
    {% elif result.status in ['skipped', 'error', 'partial success'] and node.config.materialized != 'ephemeral' %}
      {% do events.append(dict(sluice._event_of(node, 'unbuilt'), outcome='skipped' if result.status == 'skipped' else 'error')) %}
    {% endif %}
  {% endfor %}
  {{ return(events) }}
{% endmacro %}


{# A streaming table or a materialized view has one only if it has rules and has failed. #}
{% macro _has_a_write_row(result) %}
  {% if not sluice._tickets_of(result.id) %}
    {{ return(false) }}
  {% endif %}
  {% set failed = result.status != 'success' %}
  {{ return(not sluice._is_native(graph.nodes[result.id]) or (failed and sluice._has_rules(result.id))) }}
{% endmacro %}


{# A model that is built whole without a gate lacks no held row. #}
{% macro _built_event(node) %}
  {% set done, keeps_rows = sluice._recall('built:' ~ node.unique_id), node.config.materialized in ['incremental', 'snapshot'] %}
  {% set may_lack_rows = keeps_rows and not sluice._recall('rebuilds:' ~ node.unique_id)
    and sluice._is_there(sluice._companion(sluice._node_relation(node), 'quarantine')) %}
  {% set event = sluice._event_at(node, 'built', done.timestamp()) if done else sluice._event_of(node, 'built') %}
  {{ return(dict(event, held_records=none if may_lack_rows else 0)) }}
{% endmacro %}
