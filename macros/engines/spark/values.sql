{# Values that a cast to string would spoil: it runs the items of a nested value together and leaves out the names of
   its fields, and it does not take GEOMETRY or GEOGRAPHY at all. #}

{% macro _spark_exact_text(value, type) %}
  {% if type == 'binary' %}
    {{ return('hex(' ~ value ~ ')') }}
  {% elif type.startswith('geometry') or type.startswith('geography') %}
    {{ return('(cast(st_srid(' ~ value ~ ") as string) || ';' || hex(st_asbinary(" ~ value ~ ')))') }}
  {% elif '<' in type %}
    {{ return('to_json(' ~ value ~ ', ' ~ sluice._json_options() ~ ')') }}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as string)') }}
{% endmacro %}


{% macro _spark_widen(value, old, type) %}
  {% if type | lower == 'string' and old != 'binary' %}
    {{ return(sluice._spark_exact_text(value, old)) }}
  {% endif %}
  {{ return(sluice._cast(value, type)) }}
{% endmacro %}


{# A nested or a spatial value that changed its type is held as the text above. #}
{% macro _spark_cast_or_null(value, type) %}
  {% if '<' in type %}
    {{ return('from_json(' ~ value ~ ', ' ~ sluice._literal(type) ~ ', ' ~ sluice._json_options() ~ ')') }}
  {% elif type.startswith('geometry') or type.startswith('geography') %}
    {{ return('cast(null as ' ~ type ~ ')') }}
  {% endif %}
  {{ return('try_cast(' ~ value ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{# JSON would round a timestamp to milliseconds. #}
{% macro _json_options() %}
  {% set moment = "yyyy-MM-dd'T'HH:mm:ss.SSSSSS" %}
  {{ return('map(' ~ sluice._literals(['timestampFormat', moment ~ 'XXX', 'timestampNTZFormat', moment]) ~ ')') }}
{% endmacro %}
