{# When a quarantine gained a column. A row that it held before then has NULL there for want of a value, and a decision on
   that row must not go by it. #}

{% macro _log_new_columns_sql(write, columns) %}
  {% set events = [] %}
  {% for column in columns if not sluice._trial_run() %}
    {% do events.append({
      'event_type': 'column', 'invocation_id': write.invocation, 'dataset': write.node.name,
      'node_id': write.node.unique_id, 'location': sluice._location(write.node), 'name': column.id,
    }) %}
  {% endfor %}
  {{ return(sluice._beside_the_write_sql(write, sluice._event_log(), sluice._append_events_sql(write.stamp, events)) if events else []) }}
{% endmacro %}


{# Each such column's id as its `name`, and the `moment` in seconds, oldest first. #}
{% macro _logged_new_columns(node) %}
  {% set events = sluice._logged_events() %}
  {% set sql %}
    select name, max({{ sluice._epoch('event_time') }}) as moment from {{ events }} as events
    where {{ sluice._events_of(node) }} and event_type = 'column'
    group by name
    order by moment
  {% endset %}
  {{ return(sluice._fetch(sql) if events else []) }}
{% endmacro %}
