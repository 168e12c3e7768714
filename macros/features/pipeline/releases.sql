{# A write that releases held rows says so in the log, if an incremental model is built from its own. The event goes ahead of
   the rows, so a run that is killed may have logged a release that did not happen, and never the reverse. #}

{# The statements to send in front of dbt's write. #}
{% macro _announcing_sql(write, stage, judgement) %}
  {% if write.trial or write.node.unique_id not in sluice._pipeline().feeding %}
    {{ return([]) }}
  {% endif %}
  {% set of_view = sluice._change_in_a_view(write, stage, judgement) if write.mode == 'view' else {'events': []} %}
  {% set releases = judgement.counts.released or of_view.lost_some or sluice._may_have_released(write, stage, judgement) %}
  {% set events = of_view.events + ([sluice._event_of(write.node, 'release')] if releases else []) %}
  {% do sluice._remember('released:' ~ write.node.unique_id, true) if releases %}
  {% set logging = sluice._append_events_sql(write.stamp, events) if events else none %}
  {{ return(sluice._ahead_of_the_write(sluice._beside_the_write_sql(write, sluice._event_log(), logging)) if events else []) }}
{% endmacro %}


{# A row that a rebuild no longer withholds may be among the written ones with other values, even another key. Nothing can be
   compared when a view becomes a table, or a table a view. #}
{% macro _may_have_released(write, stage, judgement) %}
  {% set quarantine = stage.quarantine %}
  {% if quarantine.relation and (quarantine.relation.type == 'view') != (write.mode == 'view') %}
    {{ return(true) }}
  {% endif %}
  {% set rebuilds = write.mode in ['full', 'refresh'] and quarantine.related %}
  {{ return(rebuilds and sluice._count_rows('(\n' ~ sluice._no_longer_withheld_sql(write, stage, judgement.rows) ~ '\n)')) }}
{% endmacro %}


{# A view's quarantine shows today's rows, so the log keeps a digest of those that it held at its last build. Returns whether it
   has `lost_some` since, and the `events` that keep a new digest. The rows are dealt into 4,096 lots by their hashes, and a lot
   that has changed in any way counts as a loss. #}
{% macro _change_in_a_view(write, stage, judgement) %}
  {% set columns = sluice._with_run_columns(write.node, stage.columns, sluice._run_columns(write.node, compiled_code)) %}
  {% set compared = columns | rejectattr('excluded') | rejectattr('ignored') | rejectattr('per_run') | list %}
  {% set sql %}
    select 'before' as moment, message as lots
    from (
      select message from {{ sluice._logged_events() }} as events
      where event_type = 'digest' and {{ sluice._events_of(write.node) }}
      order by event_time desc
      limit 1
    ) as latest
    {%- if judgement.counts.quarantined %}
    union all
    select 'now', substr(print, 1, 3) || ':' || cast(sum(0
      {%- for place in range(6) %} + cast(ascii(substr(print, {{ place + 4 }}, 1)) as bigint) * {{ 23 ** place }}{% endfor -%}
    ) as {{ dbt.type_string() }})
    from (
      select {{ sluice._lasting_fingerprint(compared) }} as print
      from {{ judgement.rows }} as _sluice_judged
      where _sluice__fate = 'quarantine'
    ) as _sluice_held
    group by substr(print, 1, 3)
    {%- endif %}
  {% endset %}
  {% set found = sluice._fetch(sql) | selectattr('lots') | list %}
  {% set before = (found | selectattr('moment', 'equalto', 'before') | map(attribute='lots') | join).split() %}
  {% set now = found | selectattr('moment', 'equalto', 'now') | map(attribute='lots') | sort | list %}
  {% set digest = dict(sluice._event_of(write.node, 'digest'), message=now | join(' ')) %}
  {{ return({'lost_some': before | reject('in', sluice._as_they_are(now)) | list, 'events': [digest] if now != before else []}) }}
{% endmacro %}
