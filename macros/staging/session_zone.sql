{# The session's time zone, in which the engine reads a time that has none. A model's pre-hook or header may change it. #}

{# Its name, or none if the engine does not tell it. #}
{% macro _session_zone() %}
  {% set zone = sluice._engine().session_zone %}
  {{ return(sluice._fetch('select ' ~ zone ~ ' as name')[0].name if zone else none) }}
{% endmacro %}


{# Sets it to `zone`, unless that is none. Returns the one that it had, or none if nothing changed. #}
{% macro _change_session_zone(zone) %}
  {% set before = sluice._session_zone() if zone else none %}
  {% if before in [none, zone] %}
    {{ return(none) }}
  {% endif %}
  {% do sluice._run('set time zone ' ~ sluice._literal(zone)) %}
  {{ return(before) }}
{% endmacro %}
