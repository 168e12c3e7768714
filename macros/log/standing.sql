{# How each model stands, by the log alone. `sluice.status()` and the command both start from here. #}

{# Targets can share a log. These are the events from where this one keeps each node, to put after `from`. Those of a source, or of a
   model that has left the project, may be from any place that it uses. #}
{% macro _events_of_this_target(log) %}
  {% set ids_by_location, of_sources = {}, [] %}
  {% for node in graph['nodes'].values() if node['resource_type'] in ['model', 'snapshot', 'seed'] %}
    {% set location = [node['database'], node['schema']] | select | join('.') | lower %}
    {% do ids_by_location.update({location: []}) if location not in ids_by_location %}
    {% do ids_by_location[location].append(node['unique_id']) %}
  {% endfor %}
  {% for source in graph.sources.values() %}
    {% do of_sources.append(sluice._location(source)) %}
  {% endfor %}
  {% set sql -%}
(
  select * from {{ log }} as events
  where location is null or location in ({{ sluice._literals(([''] + ids_by_location | list + of_sources) | unique | list) }})
    and location = case
      when node_id like 'source.%' then location
    {%- for location, ids in ids_by_location.items() %}
      when {{ 'node_id in (' ~ sluice._literals(ids) ~ ')' if loop.length > 1 else 'true' }} then {{ sluice._literal(location) }}
    {%- endfor %}
      else location
    end
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# One row for each model in `events`, to put after `from`. A model is *stopped* in a run that blocks, fails or skips it, and
   until each batch that was stopped has been written.
     model_id, written_at    the latter is its last build that was not stopped
     stopped_at, mended_at   when it was last stopped after such a build, and its first such build since
     gravity                 the worst since `stopped_at`: 3 if it was blocked, 2 if it failed, and 1 if it was only skipped
     held, held_since        the last count of its quarantine, and since when that has been above 0
     was_counted             1 unless its events are all from before format 5, which only tell what a write added
     freed_at                when a write last took rows out of its quarantine. This and `mended_at` may be passed on from upstream:
                             see features/pipeline/passing_on.sql
     released_at, arrived_at, read_at    see `_late_rows` #}
{% macro _standing_sql(events) -%}
(
  with logged as (
    select node_id, invocation_id, event_type, event_time, name, batch_id, write_mode, released_records,
      held_records is not null as is_counted,
      case outcome when 'blocked' then 3 when 'failed' then 2 when 'error' then 2 when 'skipped' then 1 else 0 end as gravity,
      coalesce(held_records, case when outcome = 'written' and (write_mode <> 'incremental' or quarantined_records > 0)
        then quarantined_records end) as held_rows
    from {{ events }} as events
    where event_type in ('write', 'built', 'unbuilt', 'held', 'release', 'caught_up', 'read_whole', 'passed_on')
  ),
  builds as (
    select node_id, max(event_time) as ended_at, max(gravity) as gravity
    from logged
    where event_type in ('write', 'built', 'unbuilt')
    group by node_id, invocation_id
  ),
  stops as ({{ sluice._stopped_builds_sql('builds') }}),
  batches as ({{ sluice._stopped_batches_sql('logged') }}),
  counts as ({{ sluice._held_counts_sql('logged') }}),
  late_rows as (
    select node_id,
      max(case when event_type = 'release' then event_time end) as released_at,
      max(case when event_type in ('release', 'caught_up') then event_time end) as arrived_at,
      max(case when event_type = 'read_whole' then event_time end) as read_at,
      max(case when name = 'mended' then event_time end) as took_mending_at,
      max(case when name = 'freed' then event_time end) as took_freed_at
    from logged
    group by node_id
  )
  select late_rows.node_id as model_id, written_at, coalesce(missing_since, stopped_at, took_mending_at) as stopped_at,
    case when missing_since is null and (recovered_at > stopped_at or stopped_at is null)
      then {{ sluice._latest_of(['recovered_at', 'made_up_at', 'took_mending_at']) }}
    end as mended_at,
    case when missing_since is not null then missing_gravity when blocked_at >= stopped_at then 3 when failed_at >= stopped_at then 2
      else 1 end as gravity,
    held, case when held > 0 then held_since end as held_since, was_counted,
    {{ sluice._latest_of(['freed_at', 'took_freed_at']) }} as freed_at,
    released_at, arrived_at, read_at
  from late_rows
  left join stops on stops.node_id = late_rows.node_id
  left join batches on batches.node_id = late_rows.node_id
  left join counts on counts.node_id = late_rows.node_id
)
{%- endmacro %}


{# From `builds`: when each model was last written, failed, blocked, stopped after a write, and written after a stop. #}
{% macro _stopped_builds_sql(builds) %}
select node_id,
  max(case when gravity = 0 then ended_at end) as written_at,
  max(case when gravity = 2 then ended_at end) as failed_at,
  max(case when gravity = 3 then ended_at end) as blocked_at,
  max(case when gravity > 0 and gravity_before = 0 then ended_at end) as stopped_at,
  max(case when gravity = 0 and gravity_before > 0 then ended_at end) as recovered_at
from (select *, lag(gravity, 1, 0) over (partition by node_id order by ended_at) as gravity_before from {{ builds }}) as builds
group by node_id
{% endmacro %}


{# From `logged`: since when a stopped batch of each model has been missing, and when one was last made up for. Batches from
   before a rebuild do not count. #}
{% macro _stopped_batches_sql(logged) %}
select node_id,
  min(case when gravity > 0 and gravity_after is null then event_time end) as missing_since,
  max(case when gravity_after is null then gravity end) as missing_gravity,
  max(case when gravity = 0 and gravity_before > 0 then event_time end) as made_up_at
from (
  select node_id, batch_id, event_time, gravity,
    lag(gravity) over (partition by node_id, batch_id order by event_time) as gravity_before,
    lead(gravity) over (partition by node_id, batch_id order by event_time) as gravity_after,
    max(case when gravity = 0 and (batch_id is null or write_mode = 'refresh') then event_time end)
      over (partition by node_id) as rebuilt_at
  from {{ logged }}
  where event_type in ('write', 'built') and node_id in (select node_id from {{ logged }} where batch_id is not null and gravity > 0)
) as batches
where batch_id is not null and coalesce(event_time >= rebuilt_at, true)
group by node_id
{% endmacro %}


{# From `logged`: the last count of each quarantine, and when it last began to hold rows and gave some up. #}
{% macro _held_counts_sql(logged) %}
select node_id,
  max(case when next_count is null then held_rows end) as held,
  max(case when is_counted then 1 else 0 end) as was_counted,
  max(case when held_rows > 0 and coalesce(count_before, 0) = 0 then event_time end) as held_since,
  max(case when event_type = 'write' and (released_records > 0 or held_rows < count_before) then event_time end) as freed_at
from (
  select node_id, event_type, event_time, released_records, held_rows, is_counted,
    lag(held_rows) over (partition by node_id order by event_time) as count_before,
    lead(held_rows) over (partition by node_id order by event_time) as next_count
  from {{ logged }}
  where held_rows is not null
) as counts
group by node_id
{% endmacro %}


{# The latest of some times, of which any may be NULL. Not every engine's `greatest` passes over a NULL. #}
{% macro _latest_of(times) -%}
greatest({% for time in times %}coalesce({{ ([time] + times) | join(', ') }}){{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}
