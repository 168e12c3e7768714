{# A table that is built takes in what was mended or released upstream since its last build. A child that was built in between has
   not, although its build came after the mending. So the table logs that it has `passed_on` such a change, and the child is then known
   to be older than that. Only a run that leaves a child unbuilt has to ask. #}
{% macro _log_what_is_passed_on(results) %}
  {% set pipeline = sluice._pipeline() %}
  {% set succeeded = results | selectattr('status', 'equalto', 'success') | map(attribute='id') | list %}
  {% set built = sluice._as_they_are(succeeded | select('in', pipeline.stored) | list) %}
  {% set unbuilt = sluice._reached(built | list, pipeline.children) | select('in', pipeline.stored) | reject('in', built) | list %}
  {% set upstream = sluice._reached(built | list, pipeline.parents) if unbuilt else {} %}
  {% if upstream %}
    {% do sluice._log_events(sluice._passed_on_events(built, upstream)) %}
    {% do sluice._commit() %}
  {% endif %}
{% endmacro %}


{% macro _passed_on_events(built, upstream) %}
  {% set pipeline, nodes, written, events = sluice._pipeline(), [], {}, {} %}
  {% for id in dict(upstream, **built) %}
    {% do nodes.append(graph.nodes[id]) %}
  {% endfor %}
  {% set earlier = '(select * from ' ~ sluice._logged_events() ~ ' as events where invocation_id <> ' ~ sluice._literal(invocation_id)
    ~ ' and (' ~ sluice._events_of_any(nodes) ~ '))' %}
  {% set sql -%}
select model_id, gravity, {{ sluice._epoch('written_at') }} as written, {{ sluice._epoch('mended_at') }} as mended,
  {{ sluice._epoch('freed_at') }} as freed
from {{ sluice._standing_sql(earlier) }} as standing
  {%- endset %}
  {% set rows = sluice._fetch(sql) %}
  {% for row in rows if row.model_id in built and row.written %}
    {% do written.update({row.model_id: row.written}) %}
  {% endfor %}
  {% for cause in (rows if written else []) if cause.model_id in pipeline.stored or cause.gravity > 1 %}
    {% for change in ['mended', 'freed'] if cause[change] and cause[change] > written.values() | min %}
      {% for id in sluice._reached([cause.model_id], pipeline.children) if id in written and written[id] < cause[change] %}
        {% set done = sluice._recall('built:' ~ id) or run_started_at %}
        {% do events.update({id ~ ' ' ~ change: dict(sluice._event_at(graph.nodes[id], 'passed_on', done.timestamp()), name=change)}) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {{ return(events.values() | list) }}
{% endmacro %}
