{# The verdicts of each model's latest successful write, with all its batches, and those that have blocked a write since. #}

{# The `rule` rows with this `outcome`, by the name of the rule. #}
{% macro _latest_rule_events(node, outcome='written') %}
  {% do sluice._read_latest_writes([node]) if sluice._recall('latest:' ~ node.unique_id) is none %}
  {{ return(sluice._recall('latest:' ~ node.unique_id)[outcome]) }}
{% endmacro %}


{# Reads them for all these nodes in one query. #}
{% macro _read_latest_writes(nodes) %}
  {% set events, latest = sluice._logged_events(), {} %}
  {% for node in nodes %}
    {% do latest.update({node.unique_id: {'written': {}, 'blocked': {}}}) %}
  {% endfor %}
  {% for event in (sluice._fetch(sluice._latest_writes_sql(events, nodes)) if events else []) %}
    {% set by_name = latest[event.node_id][event.outcome] %}
    {% do by_name.update({event.name: by_name.get(event.name, []) + [event]}) %}
  {% endfor %}
  {% for id, by_outcome in latest.items() %}
    {% do sluice._remember('latest:' ~ id, by_outcome) %}
  {% endfor %}
{% endmacro %}


{# A retry writes only the batches that had failed, so it is taken together with the run that it repeats. #}
{% macro _latest_writes_sql(events, nodes) -%}
{%- set decided = "outcome in ('written', 'blocked') and (" ~ sluice._events_of_any(nodes) ~ ')' -%}
select node_id, outcome, batch_id, name, predicate_hash, action, run_mode, status, message, failed_records, passed_records, test_failures
from {{ events }} as events
join (
  select node_id as run_node, invocation_id as run_id,
    row_number() over (partition by node_id order by ended_at desc) as recency,
    count(case when wrote = 1 and retried = 0 then 1 end) over (partition by node_id order by ended_at desc rows unbounded preceding)
      + retried as recency_of_writing
  from (
    select node_id, invocation_id, max(event_time) as ended_at,
      max(case when outcome = 'written' then 1 else 0 end) as wrote,
      max(case when run_mode like '%retry%' then 1 else 0 end) as retried
    from {{ events }} as events
    where event_type = 'write' and {{ decided }}
    group by node_id, invocation_id
  ) as runs
) as runs on node_id = run_node and invocation_id = run_id
where event_type = 'rule' and {{ decided }}
  and case when outcome = 'written' then recency_of_writing = 1 else recency = 1 and status = 'error' end
{%- endmacro %}
