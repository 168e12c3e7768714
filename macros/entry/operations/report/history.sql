{# The history in the report. However long the log is, each query returns a few rows per model, rule or test. #}

{# Each invocation that wrote a model from `since` on, and always its last one, with the chart's bar that it falls in. #}
{% macro _report_runs_sql(log, since) %}
  select node_id, invocation_id, ntile(60) over (partition by node_id order by run_at, invocation_id) as bar
  from (
    select node_id, invocation_id, max(event_time) as run_at,
      max(max(event_time)) over (partition by node_id) as last_run_at
    from {{ log }} as logged
    where event_type = 'write'
    group by node_id, invocation_id
  ) as every_run
  where run_at >= {{ sluice._timestamp(since) }} or run_at = last_run_at
{% endmacro %}


{# Packs a group's bars into one text, 'bar=1,runs=2;bar=2,runs=3', because dbt is slow to hand over many rows. #}
{% macro _report_bars_sql(columns) %}
  {% set fields = [] %}
  {% for column in columns %}
    {% do fields.append("'" ~ column ~ "=' || coalesce(cast(" ~ column ~ " as " ~ dbt.type_string() ~ "), '0')") %}
  {% endfor %}
  {{ return(dbt.listagg(fields | join(" || ',' || "), "';'")) }}
{% endmacro %}


{% macro _report_write_history_sql(log, since) %}
  with charted as ({{ sluice._report_runs_sql(log, since) }}),
  bars as (
    select
      charted.node_id, bar,
      {{ sluice._report_time('min(event_time)') }} as first_at,
      {{ sluice._report_time('max(event_time)') }} as last_at,
      count(distinct charted.invocation_id) as runs,
      count(distinct case when outcome = 'written' then charted.invocation_id end) as written_runs,
      count(case when outcome = 'blocked' then 1 end) as blocked_writes,
      count(case when outcome = 'failed' then 1 end) as failed_writes
      {% for column in ['output', 'warned'] %}
        , sum(case when outcome = 'written' then {{ column }}_records end) as {{ column }}_rows
      {% endfor %}
      {# Rows that were held before, or that a person has discarded, are not withheld anew. #}
      , sum(case when outcome = 'written'
        then dropped_records - coalesce(held_again_records, 0) - coalesce(discarded_records, 0) end) as dropped_rows
    from {{ log }} as events
    join charted on charted.node_id = events.node_id and charted.invocation_id = events.invocation_id
    where event_type = 'write'
    group by charted.node_id, bar
  )
  select node_id, {{ sluice._report_bars_sql([
    'bar', 'first_at', 'last_at', 'runs', 'written_runs', 'blocked_writes', 'failed_writes',
    'output_rows', 'dropped_rows', 'warned_rows']) }} as bars
  from bars
  group by node_id
{% endmacro %}


{# Reads the rules of some models at a time, about 200,000 events, because DuckDB works in dbt's own memory. #}
{% macro _report_rule_history(log, since) %}
  {% set sql %}
    select node_id, floor((sum(count(*)) over (order by node_id) - count(*)) / 200000) as slice
    from {{ log }} as events
    where event_type = 'rule'
    group by node_id
  {% endset %}
  {% set slices, records = {}, [] %}
  {% for row in sluice._report_rows(sql) %}
    {% do slices.update({row.slice: slices.get(row.slice, []) + [row.node_id]}) %}
  {% endfor %}
  {% for node_ids in slices.values() %}
    {% do records.extend(sluice._report_rows(sluice._report_rule_history_sql(log, since, node_ids))) %}
  {% endfor %}
  {{ return(records) }}
{% endmacro %}


{# A rule's latest wording is looked up apart from its bars: text in that large aggregate costs DuckDB much memory. #}
{% macro _report_rule_history_sql(log, since, node_ids) %}
  {% set events = '(select * from ' ~ sluice._without_shadows(log) ~ ' as events where node_id in (' ~ sluice._literals(node_ids) ~ '))' %}
  with charted as ({{ sluice._report_runs_sql(events, since) }}),
  bars as (
    select
      charted.node_id, name, bar,
      count(*) as writes,
      count(case when failed_records > 0 then 1 end) as broken_writes,
      sum(passed_records + failed_records) as judged_rows,
      sum(case when passed_records is not null then failed_records end) as failed_rows
    from {{ events }} as events
    join charted on charted.node_id = events.node_id and charted.invocation_id = events.invocation_id
    where event_type = 'rule' and failed_records is not null
    group by charted.node_id, name, bar
  ),
  packed as (
    select node_id, name, {{ sluice._report_bars_sql(['bar', 'writes', 'broken_writes', 'judged_rows', 'failed_rows']) }} as bars
    from bars
    group by node_id, name
  ),
  wordings as (
    select node_id, name, action, condition,
      row_number() over (partition by node_id, name order by max(event_time) desc) as recency
    from {{ events }} as events
    where event_type = 'rule'
    group by node_id, name, action, condition
  )
  select packed.node_id, packed.name, action, condition, packed.bars
  from packed
  join wordings on wordings.node_id = packed.node_id and wordings.name = packed.name and recency = 1
{% endmacro %}


{% macro _report_test_history_sql(log, since) %}
  select
    event_type, node_id, name, count(*) as runs,
    count(case when status in ('warn', 'error', 'fail', 'runtime error') then 1 end) as bad_runs
  from {{ log }} as events
  where event_type in ('test', 'freshness') and event_time >= {{ sluice._timestamp(since) }}
  group by event_type, node_id, name
{% endmacro %}


{# Each model's last five blocked or failed writes, once for each rule that blocked them. #}
{% macro _report_stops_sql(log, since) %}
  with stops as (
    select node_id, invocation_id, batch_id, event_time, outcome, input_records,
      row_number() over (partition by node_id order by event_time desc, batch_id) as place
    from {{ log }} as events
    where event_type = 'write' and outcome in ('blocked', 'failed') and event_time >= {{ sluice._timestamp(since) }}
  )
  select
    stops.node_id, place, stops.batch_id, stops.outcome, stops.input_records as offered_rows, rules.name as rule_name,
    {{ sluice._report_time('stops.event_time') }} as stopped_at
  from stops
  left join {{ sluice._without_shadows(log) }} as rules
    on rules.event_type = 'rule' and rules.status = 'error' and rules.outcome = 'blocked'
    and rules.node_id = stops.node_id and rules.invocation_id = stops.invocation_id
    and coalesce(rules.batch_id, '') = coalesce(stops.batch_id, '')
  where place <= 5
{% endmacro %}
