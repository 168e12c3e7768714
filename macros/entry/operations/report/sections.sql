{# The parts of the report that only some models have: rules in shadow, decisions and metrics. #}

{# What each model's writes would have been with its shadow rules enforced, and then what each such rule found. #}
{% macro _report_shadows_sql(log, since) %}
  select node_id, name, max(action) as action, count(*) as writes,
    count(case when (event_type = 'shadow' and outcome = 'blocked') or status = 'error' then 1 end) as blocked_writes,
    sum(case when event_type = 'shadow' then dropped_records else failed_records end) as bad_rows
  from {{ log }} as events
  where event_type in ('shadow', 'rule') and run_mode like '%shadow%' and event_time >= {{ sluice._timestamp(since) }}
  group by node_id, name
{% endmacro %}


{# Each model's last ten decisions. No column of the model is read. #}
{% macro _report_decisions(nodes) %}
  {% set records = [] %}
  {% for node in nodes if sluice._listed_copy(node, 'decisions') %}
    {% set table = sluice._own_decisions(sluice._node_relation(node)) %}
    {% set sql %}
      select {{ sluice._literal(node.unique_id) }} as node_id, _sluice_decision_id as id, _sluice_decision as kind,
        _sluice_reason as reason, _sluice_decided_by as decided_by, {{ sluice._report_time('max(_sluice_decided_at)') }} as decided_at,
        sum(coalesce(_sluice_erased, 1)) as decided_rows
      from {{ table }}
      group by _sluice_decision_id, _sluice_decision, _sluice_reason, _sluice_decided_by
      order by decided_at desc
      limit 10
    {% endset %}
    {% do records.extend(sluice._report_rows(sql) if table and sluice._has_decisions_shape(sluice._columns_of(table)) else []) %}
  {% endfor %}
  {{ return(records) }}
{% endmacro %}


{# The last 60 measurements of each metric. Of a metric by group, those of the six groups that were amiss most recently.
   Without `row_values`, a group has a number in place of its label, and figures that are one row's value are left out. #}
{% macro _report_metrics(nodes, since, row_values) %}
  {% set records = [] %}
  {% for node in nodes if node.unique_id in sluice._index().concerned %}
    {% set table = sluice._own_metrics(sluice._node_relation(node)) %}
    {% set sql %}
      with points as (
        select *,
          row_number() over (partition by name, series_id, group_label order by event_time desc, batch_id desc) as recency,
          max(event_time) over (partition by name, series_id) as series_at,
          max(event_time) over (partition by name) as rule_at,
          max(case when status in ('unusual', 'vanished') then event_time end) over (partition by name, series_id, group_label) as amiss_at
        from {{ table }}
        where event_time >= {{ sluice._timestamp(since) }}
          {{ "and metric not in ('min', 'max') and not (metric in ('mean', 'sum') and group_rows = 1)" if not row_values }}
      ),
      ranked as (
        select *, dense_rank() over (partition by name order by amiss_at desc nulls last, group_label) as place
        from points
        where series_at = rule_at and recency <= 60
      )
      select {{ sluice._literal(node.unique_id) }} as node_id, name, metric, measured, usual_low, usual_high, status,
        {{ 'group_label' if row_values
          else "case when group_label = '' then '' else 'group ' || cast(place as " ~ dbt.type_string() ~ ') end' }} as group_label,
        {{ sluice._report_time('event_time') }} as measured_at
      from ranked
      where place <= 6
      order by name, place, recency desc
    {% endset %}
    {% do records.extend(sluice._report_rows(sql) if table else []) %}
  {% endfor %}
  {{ return(records) }}
{% endmacro %}
