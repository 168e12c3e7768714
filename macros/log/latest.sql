{# The verdicts of each model's latest successful write, with all its batches. #}

{# The `rule` rows of that write, by the name of the rule. #}
{% macro _latest_rule_events(node) %}
  {% do sluice._read_latest_writes([node]) if sluice._recall('latest:' ~ node.unique_id) is none %}
  {{ return(sluice._recall('latest:' ~ node.unique_id)) }}
{% endmacro %}


{# Reads them for all these nodes in one query. #}
{% macro _read_latest_writes(nodes) %}
  {% set events, latest = sluice._logged_events(), {} %}
  {% for node in nodes %}
    {% do latest.update({node.unique_id: {}}) %}
  {% endfor %}
  {% for event in (sluice._fetch(sluice._latest_writes_sql(events, nodes)) if events else []) %}
    {% set by_name = latest[event.node_id] %}
    {% do by_name.update({event.name: by_name.get(event.name, []) + [event]}) %}
  {% endfor %}
  {% for id, by_name in latest.items() %}
    {% do sluice._remember('latest:' ~ id, by_name) %}
  {% endfor %}
{% endmacro %}


{# A retry writes only the batches that had failed, so it is taken together with the run that it repeats. #}
{% macro _latest_writes_sql(events, nodes) -%}
{%- set written = "outcome = 'written' and (" ~ sluice._events_of_any(nodes) ~ ')' -%}
select node_id, batch_id, name, predicate_hash, action, run_mode, status, message, failed_records, passed_records, test_failures
from {{ events }} as events
join (
  select node_id as written_node, invocation_id as written_by,
    count(case when retried = 0 then 1 end) over (partition by node_id order by written_at desc rows unbounded preceding)
      + retried as recency
  from (
    select node_id, invocation_id, max(event_time) as written_at, max(case when run_mode like '%retry%' then 1 else 0 end) as retried
    from {{ events }} as events
    where event_type = 'write' and {{ written }}
    group by node_id, invocation_id
  ) as runs
) as writes on node_id = written_node and invocation_id = written_by and recency = 1
where event_type = 'rule' and {{ written }}
{%- endmacro %}
