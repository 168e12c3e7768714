{# What `sluice.expect_usual_volume` means. #}

{# At the gate it judges the offered rows. A test judges the latest write that the log has. #}
{% macro _measure_volume(rule, write, relation) %}
  {% set findings = [] %}
  {% for judged in (sluice._latest_writes(write.node) if write.mode == 'scan' else [sluice._present_write(write)]) %}
    {% do findings.append(sluice._volume_finding(judged, sluice._usual_volume(write.node, judged, rule.arguments))) %}
  {% endfor %}
  {% set unusual = findings | selectattr('failures') | list %}
  {% if unusual %}
    {{ return({'failures': unusual | length, 'message': unusual | map(attribute='message') | join(' ')}) }}
  {% endif %}
  {{ return(findings[0] if findings else sluice._unjudged('the event log has no write of this model yet')) }}
{% endmacro %}


{% macro _volume_finding(write, usual) %}
  {% if 'unjudged' in usual %}
    {{ return(usual) }}
  {% endif %}
  {% set rows = write.input_records %}
  {% set unusual = rows < usual.low or rows > usual.high %}
  {{ return({
    'failures': 1 if unusual else 0,
    'message': ('Batch ' ~ write.batch_id ~ ': ' if write.batch_id else '') ~ sluice._amount(rows, 'row')
      ~ ' offered, where ' ~ sluice._figure(usual.low) ~ ' to ' ~ sluice._figure(usual.high) ~ ' are usual.'
      ~ (" If the level has changed for good, set the test's `since` to the time of the change." if unusual and not write.batch_id else ''),
  }) }}
{% endmacro %}


{# The `low` and `high` counts that are usual for a write, from one query, or a finding that says why there are none. #}
{% macro _usual_volume(node, write, arguments) %}
  {% if write.replayed %}
    {{ return(sluice._unjudged('this write offers earlier rows along with the new ones')) }}
  {% endif %}
  {% set history = sluice._comparable_writes(node, write, arguments.since) %}
  {% if history.total < arguments.min_history | int or history.recent | length < 3 %}
    {% set kind = 'finished batches' if write.batch_id
      else 'full refreshes' if write.kind == 'whole' and node.config.materialized == 'incremental' else 'writes' %}
    {{ return(sluice._unjudged('too little history, with ' ~ history.total ~ ' of the ' ~ arguments.min_history | int ~ ' earlier '
      ~ kind ~ ' that it needs')) }}
  {% endif %}

  {% set by_day = history.daily | length >= 7 %}
  {{ return(sluice._allow_for_timing(sluice._usual_range(history.daily if by_day else history.recent, by_day), write, history)) }}
{% endmacro %}


{# The successful writes that `write` is compared with: their `total`, and two series of points, newest first. In `recent`,
   `ago` counts writes, and in `daily` it counts days. A point has its `rows`, and an id for its `write`. #}
{% macro _comparable_writes(node, write, since) %}
  {% set past = sluice._past_writes_sql(node, since, write.moment - 0.001) %}
  {% set history = (sluice._batch_history if write.batch_id else sluice._write_history)(past, write) if past else {} %}
  {{ return(history or {'total': 0, 'recent': [], 'daily': []}) }}
{% endmacro %}


{# A range of counts, widened for a write that has had less or more time than usual to gather its rows. #}
{% macro _allow_for_timing(usual, write, history) %}
  {% if write.batch_id and sluice._batch_span(write.batch_id).end > write.moment %}
    {{ return(dict(usual, low=0)) }}
  {% endif %}
  {{ return(sluice._allow_for_pause(usual, write.moment - history.previous) if write.kind == 'increment' else usual) }}
{% endmacro %}


{% macro _write_history(past, write) %}
  {% set rows = sluice._fetch(sluice._earlier_writes_sql(past, write)) %}
  {% set recent, daily = [], [] %}
  {% for row in rows %}
    {% set point = {'rows': row['input_records'] | int, 'pause': row['pause'] | float, 'write': row['invocation_id']} %}
    {% if row['recency'] <= 56 %}
      {% do recent.append(dict(point, ago=loop.index)) %}
    {% endif %}
    {% if row['nearest'] and row['days_ago'] %}
      {% do daily.append(dict(point, ago=row['days_ago'] | int)) %}
    {% endif %}
  {% endfor %}
  {{ return({'total': rows[0].total | int, 'previous': rows[0].previous | float, 'recent': recent, 'daily': daily} if rows else {}) }}
{% endmacro %}


{# A batch's place is its period, not the time of its write. One that was written before its period ended is partial. #}
{% macro _batch_history(past, write) %}
  {% set rows = sluice._fetch(sluice._earlier_batches_sql(past, write)) %}
  {% set start = sluice._batch_span(write.batch_id).start %}
  {% set recent, daily, partial = [], [], [] %}
  {% for row in rows %}
    {% set span = sluice._batch_span(row.batch_id | string) %}
    {% set point = {'rows': row.input_records | int, 'write': row.invocation_id ~ row.batch_id} %}
    {% if row.moment | float < span.end %}
      {% do partial.append(row) %}
    {% else %}
      {% do recent.extend([dict(point, ago=loop.index)] if row.recency <= 56 else []) %}
      {% do daily.extend([dict(point, ago=(start - span.start) // 86400)] if row.nearest else []) %}
    {% endif %}
  {% endfor %}
  {% set total = rows[0].total | int - partial | length if recent | length >= 3 else recent | length %}
  {{ return({'total': total, 'recent': recent, 'daily': daily}) }}
{% endmacro %}


{# An incremental run that comes early may find little or nothing new. One that comes late, as after a blocked write,
   may bring all that it missed. Runs that are usually less than two minutes apart follow no schedule. #}
{% macro _allow_for_pause(usual, pause) %}
  {% set usual_pause = sluice._median(usual.peers | map(attribute='pause') | select | list or [0]) %}
  {% set ratio = pause / usual_pause if usual_pause >= 120 else 1 %}
  {% if ratio > 1.1 %}
    {{ return(dict(usual, high=(usual.high + (ratio - 1) * [usual.high, usual.busiest] | max) | int)) }}
  {% endif %}
  {{ return(dict(usual, low=0 if ratio < 0.6 else (usual.low * ratio) | int) if ratio < 0.9 else usual) }}
{% endmacro %}
