{# What `sluice.expect_usual_cadence` means. An arrival is a run that brought new rows, and a gap the time between two. #}

{% macro _measure_cadence(rule, write, relation) %}
  {% set now = sluice._clock() %}
  {% if write.batch_id and sluice._batch_span(write.batch_id).end <= now %}
    {{ return({'failures': 0, 'message': 'Not judged: only the batch of the present period has to bring new rows.'}) }}
  {% endif %}
  {% set past = sluice._past_writes_sql(write.node, rule.arguments.since) %}
  {% set present = none if write.mode == 'scan' else sluice._present_write(write) %}
  {% set least = rule.arguments.min_history | int %}
  {% set gaps = sluice._fetch(sluice._gaps_sql(past, present, least))[0] if past else {} %}
  {% set arrivals = gaps.get('arrivals') | int %}
  {% if arrivals < least %}
    {{ return(sluice._unjudged('too little history, with ' ~ arrivals ~ ' of the ' ~ least ~ ' runs with new rows that it needs')) }}
  {% endif %}

  {# Over three weeks a weekend has come round again, so a long gap that came only once was an outage. #}
  {% set long = (gaps.second_longest if gaps.span >= 21 * 86400 and arrivals >= 10 else gaps.longest) | float %}
  {% set plausible = [long * 1.5, long * 2 - gaps.middle | float, 3600] | max %}
  {% set quiet = now - gaps.latest | float %}
  {{ return({
    'failures': 1 if quiet > plausible else 0,
    'message': 'The last new rows came ' ~ sluice._period_text(quiet) ~ ' ago, and up to ' ~ sluice._period_text(plausible) ~ ' is usual.',
  }) }}
{% endmacro %}


{# One row on the arrivals of the last eight weeks, or on the last 30 if they are rarer. An increment brings new rows
   if it writes any. A whole table or a batch does if it has more than it had. #}
{% macro _gaps_sql(past, present, least) %}
  {% set sql -%}
with writes as (
  select moment, invocation_id, batch_id, kind, output_records from (
{{ past }}
  ) as past
  {%- if present %}
  union all
  select {{ present.moment }}, {{ sluice._literal(invocation_id) }},
    {{ sluice._literal(present.batch_id) if present.batch_id else 'null' }},
    '{{ present.kind }}', {{ present.output_records }}
  {%- endif %}
),
compared as (
  select *, lag(output_records) over (partition by kind, batch_id order by moment) as had from writes
),
arrivals as (
  select max(moment) as moment
  from compared
  where output_records > case when kind = 'increment' then 0 else coalesce(had, 0) end
  group by invocation_id
),
gaps as (
  select moment, moment - lag(moment) over (order by moment) as gap,
    max(moment) over () - moment as age, row_number() over (order by moment desc) as recency
  from arrivals
),
ranked as (
  select *, row_number() over (order by gap desc nulls last) as place, count(gap) over () as counted
  from gaps
  where age <= 56 * 86400 or recency <= {{ [least, 30] | max }}
)
select count(*) as arrivals, max(moment) as latest, max(age) as span, max(gap) as longest,
  max(case when place = 2 then gap end) as second_longest, max(case when place * 2 > counted then gap end) as middle
from ranked
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
