{# What `sluice.expect_fresh` means. #}

{# One row: the `age_seconds` of the newest of `rows` at the moment `now`, and its `staleness`, which is 0 for fresh,
   1 for a warning and 2 for an error. A date lasts until the end of its day. A value that is further ahead than any time zone
   is a mistake, and does not count. #}
{% macro _freshness_sql(rows, arguments, now) %}
  {% set field, furthest_ahead = '(' ~ sluice._as_written(arguments.loaded_at_field or arguments.column_name) ~ ')', 15 * 3600 %}
  {% set sql -%}
select age_seconds,
  case
    {%- for staleness, period in [(2, arguments.error_after), (1, arguments.warn_after)] if period is not none %}
    when age_seconds is null or age_seconds > {{ sluice._period_seconds(period) }} then {{ staleness }}
    {%- endfor %}
    else 0
  end as staleness
from (
  select {{ now }} - {{ sluice._epoch('newest') }} - case when {{ sluice._is_date('newest') }} then 86400 else 0 end as age_seconds
  from (
    select max(case when {{ sluice._epoch(field) }} <= {{ now }} + {{ furthest_ahead }} then {{ field }} end) as newest
    from {{ rows }}
  ) as latest
) as _sluice_aged
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{% macro _freshness_test_sql(rows, arguments) %}
  {% do sluice._watching(arguments) %}
  {{ return('select * from (\n' ~ sluice._freshness_sql(rows, arguments, sluice._epoch('current_timestamp')) ~ '\n) as freshness\nwhere '
    ~ ('false' if sluice._trial_run() else 'staleness > 0')) }}
{% endmacro %}


{# Judges the table as the write would leave it, so an incremental run with nothing new is as fresh as the rows that are
   there. A microbatch is judged as of the end of its period, or a backfill could never catch up. #}
{% macro _measure_freshness(rule, write, relation) %}
  {% set now = ([sluice._clock()] + ([sluice._batch_span(write.batch_id).end] if write.batch_id else [])) | min %}
  {% set found = [] %}
  {% for rows in [relation] + ([write.relation] if write.mode == 'incremental' else []) %}
    {% if not found or found[0].staleness %}
      {% set scoped = '(select * from ' ~ rows ~ ' where ' ~ rule.scope ~ ') as _sluice_scoped' if rule.scope else rows %}
      {% do found.extend(sluice._fetch(sluice._freshness_sql(scoped, rule.arguments, now))) %}
    {% endif %}
  {% endfor %}
  {% set staleness = found | map(attribute='staleness') | min | int %}
  {% set ages = found | map(attribute='age_seconds') | reject('none') | map('float') | list %}
  {% if not ages %}
    {% set field = rule.arguments.loaded_at_field or rule.arguments.column_name %}
    {% set message = 'No row has a value for ' ~ field ~ ' that is not in the future, so the table is stale.' %}
    {{ return({'failures': staleness, 'message': message}) }}
  {% endif %}
  {% set limit = [none, 'warn_after', 'error_after'][staleness] %}
  {{ return({'failures': staleness, 'message': 'The newest row is ' ~ sluice._period_text([ages | min, 10 ** 12] | min) ~ ' old'
    ~ (', and ' ~ limit ~ ' is ' ~ sluice._period_text(sluice._period_seconds(rule.arguments[limit])) if limit else '') ~ '.'}) }}
{% endmacro %}
