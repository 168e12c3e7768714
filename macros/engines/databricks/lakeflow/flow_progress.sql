{# Queries over the `flow_progress` events of a pipeline's event log. #}

{# One row for each event, with the time of the last event of its update. With `only`, the flows into other tables are
   left out. `origin` and `details` may each be JSON text or a struct. An error quotes the row that caused it, so only
   its kind is read. #}
{% macro _flow_progress(source, only) -%}
  {%- set shape = 'status string, metrics struct<num_output_rows: bigint>, data_quality struct<dropped_records: bigint, '
    ~ 'warned_records: bigint, '
    ~ 'expectations: array<struct<name: string, dataset: string, passed_records: bigint, failed_records: bigint>>>' -%}
  select update_id, max(happened_at) over (partition by update_id) as event_time, violated, flow.status,
    flow.metrics.num_output_rows as output, flow.data_quality.*
  from (
    select *, {{ 'bool_or(' ~ sluice._names_table(only) ~ ') over (partition by flow_name)' if only else 'true' }} as wanted
    from (
      select `timestamp` as happened_at,
        get_json_object({{ sluice._as_json('origin') }}, '$.update_id') as update_id,
        get_json_object({{ sluice._as_json('origin') }}, '$.flow_name') as flow_name,
        from_json(get_json_object({{ sluice._as_json('details') }}, '$.flow_progress'), '{{ shape }}') as flow,
        contains(to_json(struct(message, error)), 'EXPECTATION_VIOLATION') as violated
      from {{ source }}
      where event_type = 'flow_progress'
    ) as parsed
  ) as events
  where wanted
{%- endmacro %}


{% macro _as_json(column) -%}
  get_json_object(to_json(named_struct('whole', {{ column }})), '$.whole')
{%- endmacro %}


{# Whether an event's flow, or the dataset of one of its expectations, has the relation's name in one, two or three parts. #}
{% macro _names_table(relation) %}
  {% set parts = [relation.database, relation.schema, relation.identifier] | map('lower') | list %}
  {% set names = sluice._literals([parts | join('.'), parts[1:] | join('.'), parts[2]]) %}
  {{ return('exists(array(flow_name, try_element_at(flow.data_quality.expectations, 1).dataset), '
    ~ "given -> lower(replace(given, '`', '')) in (" ~ names ~ '))') }}
{% endmacro %}


{# Counts may come once for each micro-batch. Every expectation sees every row, so any one of them gives the rows
   offered where the output was not counted. #}
{% macro _written_updates() -%}
  select update_id, event_time, 'written' as outcome, coalesce(sum(dropped_records), 0) as dropped, sum(warned_records) as warned,
    coalesce(
      sum(output),
      sum(try_element_at(expectations, 1).passed_records + try_element_at(expectations, 1).failed_records)
        - coalesce(sum(dropped_records), 0)
    ) as output
  from progress
  where status = 'COMPLETED' or output is not null or dropped_records is not null or expectations is not null
  group by update_id, event_time
{%- endmacro %}


{# An update that stopped has no counts for the rows that it stopped on. #}
{% macro _stopped_updates() -%}
  select update_id, event_time, case when bool_or(violated) then 'blocked' else 'failed' end as outcome
  from progress
  where status = 'FAILED'
  group by update_id, event_time
{%- endmacro %}


{% macro _expectation_sums() -%}
  select update_id, event_time, 'written' as outcome, expectation.name,
    coalesce(sum(expectation.passed_records), 0) as passed, coalesce(sum(expectation.failed_records), 0) as failed
  from (select update_id, event_time, explode(expectations) as expectation from progress) as counted
  group by update_id, event_time, expectation.name
{%- endmacro %}


{# The rows of a query in the columns of the event log. A column that `values` lacks is NULL. #}
{% macro _as_log_rows(query, values) %}
  {% set columns = [] %}
  {% for name, type in sluice._log_columns().items() %}
    {% do columns.append('cast(' ~ values.get(name, 'null') ~ ' as ' ~ type ~ ') as ' ~ sluice._quoted(name)) %}
  {% endfor %}
  {{ return('select\n  ' ~ columns | join(',\n  ') ~ '\nfrom (\n' ~ query ~ '\n) as summed') }}
{% endmacro %}
