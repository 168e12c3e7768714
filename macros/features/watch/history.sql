{# A model's past writes, from the event log. #}

{# A query for the model's newest successful writes, or none if there is no log. Each has its `moment`, its counts, and
   a `kind`: `whole` for all of the model's rows, `increment` for some more of them, or `batch` for a microbatch.
   Rows that an increment released from the quarantine are not new, so they are not counted. #}
{% macro _past_writes_sql(node, since=none, before=none) %}
  {% set events = sluice._logged_events() %}
  {% if not events %}
    {{ return(none) }}
  {% endif %}
  {% set released = "case when write_mode = 'incremental' then coalesce(released_records, 0) else 0 end" %}
  {% set sql -%}
  select {{ sluice._epoch('event_time') }} as moment, invocation_id, batch_id,
    input_records - {{ released }} as input_records,
    output_records - {{ released }} as output_records,
    case
      when batch_id is not null then 'batch'
      when write_mode = 'incremental' then 'increment'
      else 'whole'
    end as kind,
    case when run_mode like '%replay%' or run_mode like '%behind%' then 1 else 0 end as replayed
  from {{ events }} as events
  where {{ sluice._events_of(node) }} and event_type = 'write' and outcome = 'written'
    {%- if since is not none %}
    and {{ sluice._epoch('event_time') }} >= {{ sluice._moment(since) }}
    {%- endif %}
    {%- if before is not none %}
    and {{ sluice._epoch('event_time') }} < {{ before }}
    {%- endif %}
  order by event_time desc
  limit 20000
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# The write at the gate, in the shape of a past one. #}
{% macro _present_write(write) %}
  {% set released = write.counts.released if write.mode == 'incremental' else 0 %}
  {{ return({
    'moment': sluice._moment(write.stamp), 'batch_id': write.batch_id, 'replayed': write.replay or write.behind,
    'input_records': write.counts.input - released,
    'output_records': write.counts.input - released - write.counts.dropped,
    'kind': 'batch' if write.batch_id else 'increment' if write.mode == 'incremental' else 'whole',
  }) }}
{% endmacro %}


{# The model's latest successful write, or the last ten batches of that run. #}
{% macro _latest_writes(node) %}
  {% set past = sluice._past_writes_sql(node) %}
  {% set writes = sluice._fetch('select * from (\n' ~ past ~ '\n) as past order by moment desc limit 10') if past else [] %}
  {% set latest = [] %}
  {% for write in writes if write.invocation_id == writes[0].invocation_id %}
    {% do latest.append(dict(write, moment=write.moment | float, input_records=write.input_records | int)) %}
  {% endfor %}
  {{ return(latest) }}
{% endmacro %}


{# The writes that `write` is compared with, newest first: the last 56 of its kind, and on each of 56 earlier days the
   one that was `nearest` to its time of day. A day ends three hours after that time, since runs are more often late
   than early. `pause` is the time since the write before, and `total` counts all of the kind. #}
{% macro _earlier_writes_sql(past, write) %}
  {% set sql -%}
with past as (
{{ past }}
),
paused as (
  select *, {{ write.moment }} - moment as age, moment - lag(moment) over (order by moment) as pause, max(moment) over () as previous
  from past
),
alike as (
  select *, cast(floor((age + 10800) / 86400) as bigint) as days_ago from paused where kind = '{{ write.kind }}' and replayed = 0
),
ranked as (
  select *,
    count(*) over () as total,
    row_number() over (order by moment desc) as recency,
    dense_rank() over (order by days_ago) as day_recency,
    row_number() over (partition by days_ago order by abs(age - days_ago * 86400)) as nearness
  from alike
)
select invocation_id, input_records, days_ago, pause, previous, total, recency, case when nearness = 1 then 1 else 0 end as nearest
from ranked
where recency <= 56 or (nearness = 1 and day_recency <= 57)
order by recency
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# The same for a microbatch: the latest write of each earlier batch. `nearest` are those of the same hour. #}
{% macro _earlier_batches_sql(past, write) %}
  {% set sql -%}
with past as (
{{ past }}
),
alike as (
  select *, row_number() over (partition by batch_id order by moment desc) as version,
    case when substr(batch_id, 9) = {{ sluice._literal(write.batch_id[8:]) }} then 1 else 0 end as nearest
  from past
  where batch_id < {{ sluice._literal(write.batch_id) }} and length(batch_id) = {{ write.batch_id | length }}
),
ranked as (
  select *,
    count(*) over () as total,
    row_number() over (order by batch_id desc) as recency,
    row_number() over (partition by nearest order by batch_id desc) as day_recency
  from alike
  where version = 1
)
select invocation_id, input_records, batch_id, moment, total, recency, nearest
from ranked
where recency <= 56 or (nearest = 1 and day_recency <= 56)
order by recency
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
