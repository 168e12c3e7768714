{# Moments and periods. Both are numbers of seconds, and moments count from 1970 in UTC. #}

{% macro _clock() %}
  {{ return(modules.datetime.datetime.now(modules.pytz.utc).timestamp()) }}
{% endmacro %}


{# A day or a time as ISO 8601 writes it, in UTC unless it has an offset, or none. #}
{% macro _moment(given) %}
  {% set time = '(?:[T ]([01][0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9](?:[.][0-9]+)?))?(?:Z|([+-])([01][0-9]):([0-5][0-9]))?)?' %}
  {% set found = modules.re.findall('^(' ~ sluice._date_pattern() ~ ')' ~ time ~ '$', given | string | trim) %}
  {% if not found %}
    {{ return(none) }}
  {% endif %}
  {% set day, hour, minute, second, sign, zone_hour, zone_minute = found[0] %}
  {% set days = (modules.datetime.date(day[:4] | int, day[5:7] | int, day[8:] | int) - modules.datetime.date(1970, 1, 1)).days %}
  {% set offset = (zone_hour | int * 3600 + zone_minute | int * 60) * (-1 if sign == '-' else 1) %}
  {{ return(days * 86400 + hour | int * 3600 + minute | int * 60 + second | float - offset) }}
{% endmacro %}


{# The `start` and `end` of a microbatch, by the id that dbt gives it: 2025, 202503, 20250301 or 20250301T14. #}
{% macro _batch_span(batch_id) %}
  {% set year, month, day = batch_id[:4] | int, batch_id[4:6] | int or 1, batch_id[6:8] | int or 1 %}
  {% set epoch = modules.datetime.date(1970, 1, 1) %}
  {% set start = (modules.datetime.date(year, month, day) - epoch).days * 86400 + batch_id[9:11] | int * 3600 %}
  {% if batch_id | length > 6 %}
    {{ return({'start': start, 'end': start + (3600 if batch_id | length > 8 else 86400)}) }}
  {% endif %}
  {% set months = month - 1 + (1 if batch_id | length == 6 else 12) %}
  {{ return({'start': start, 'end': (modules.datetime.date(year + months // 12, months % 12 + 1, 1) - epoch).days * 86400}) }}
{% endmacro %}


{# A period written as dbt writes a source's, or none. #}
{% macro _period_seconds(given) %}
  {% if given is not mapping or given | length != 2 %}
    {{ return(none) }}
  {% endif %}
  {% set unit = {'minute': 60, 'hour': 3600, 'day': 86400, 'week': 604800}.get(sluice._word(given.get('period')).rstrip('s')) %}
  {% set count = given.get('count') | string | trim %}
  {{ return(count | float * unit if unit and modules.re.match('^[0-9]+([.][0-9]+)?$', count) else none) }}
{% endmacro %}


{% macro _period_text(seconds) %}
  {% set unit, size = ('day', 86400) if seconds >= 172800 else ('hour', 3600) if seconds >= 3600 else ('minute', 60) %}
  {% set count = ([seconds, 0] | max / size) | round(1) %}
  {{ return((count | int if count == count | int else count) ~ ' ' ~ unit ~ ('' if count == 1 else 's')) }}
{% endmacro %}
