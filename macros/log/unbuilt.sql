{# Events for the models that a run did not build and that have no `write` row to say so: those that it skipped, and those that
   failed outside the gate. The report and the alerts can then say which tables are stale, and what a finding held up. #}
{% macro _unbuilt_events(results) %}
  {% set events = [] %}
  {% for result in results %}
    {% set id, status = result.id, result.status %}
    {% if id.startswith(('model.', 'snapshot.')) and not sluice._tickets_of(id) %}
      {% do events.append({
        'event_type': 'unbuilt', 'invocation_id': invocation_id, 'outcome': status,
        'node_id': id, 'dataset': graph.nodes[id].name, 'location': sluice._location(graph.nodes[id]),
      }) %}
    {% endif %}
  {% endfor %}
  {{ return(events) }}
{% endmacro %}
