{# Events for the models that a run did not build and that have no `write` row to say so: those that it skipped, and those that
   failed outside the gate. The report and the alerts can then say which tables are stale, and what a finding held up. #}
{% macro _unbuilt_events(results) %}
  {% set events = [] %}
  {% for result in results if result.id.startswith(('model.', 'snapshot.')) and not sluice._tickets_of(result.id) %}
    {% do events.append(dict(sluice._event_of(graph.nodes[result.id], 'unbuilt'), outcome=result.status)) %}
  {% endfor %}
  {{ return(events) }}
{% endmacro %}
