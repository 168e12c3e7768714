{# A type from `describe table`, under the name that the shared macros know, which Snowflake takes too. Text of the
   greatest length is text of any length. #}
{% macro _snowflake_type(described) %}
  {% set type = modules.re.sub('^VARCHAR\\((16777216|134217728)\\)', 'VARCHAR', described) %}
  {% set name = modules.re.findall('^\\w+', type)[0] %}
  {{ return({'NUMBER': 'decimal', 'FLOAT': 'double'}.get(name, name | lower) ~ type[name | length:]) }}
{% endmacro %}


{% macro _snowflake_is_nested(type) %}
  {{ return(modules.re.match('(?i)^(variant|array|object|map|vector)\\b', type) is not none) }}
{% endmacro %}


{# By default a cast to text cuts a time to milliseconds, and rounds a float. Their hash tells such values apart. #}
{% macro _snowflake_exact_text(value, type) %}
  {% set text = sluice._snowflake_readable_text(value, type) %}
  {% if sluice._snowflake_is_nested(type) or modules.re.match('(?i)^(decimal|varchar|text|boolean)\\b', type) %}
    {{ return(text) }}
  {% elif type.startswith('timestamp_ltz') %}
    {{ return('cast(date_part(epoch_nanosecond, ' ~ value ~ ') as varchar)') }}
  {% endif %}
  {{ return('(' ~ text ~ " || '#' || cast(hash(" ~ value ~ ') as varchar))') }}
{% endmacro %}


{# The empty collation is none. #}
{% macro _snowflake_readable_text(value, type) %}
  {% if sluice._snowflake_is_nested(type) %}
    {{ return('to_json(to_variant(' ~ ('cast(' ~ value ~ ' as array)' if type.startswith('vector') else value) ~ '))') }}
  {% elif type.startswith(('geography', 'geometry')) %}
    {{ return('st_asewkt(' ~ value ~ ')') }}
  {% endif %}
  {% set text = 'cast(' ~ value ~ ' as varchar)' %}
  {{ return('collate(' ~ text ~ ", '')" if not type or 'collate' in type | lower else text) }}
{% endmacro %}


{% macro _snowflake_wider_type(old, new) %}
  {% set day_and_time = [old, new] | sort == ['date', 'timestamp_ntz(9)'] %}
  {{ return('timestamp_ntz(9)' if day_and_time else 'varchar') }}
{% endmacro %}


{% macro _snowflake_widen(value, old, type) %}
  {% if sluice._type_family(type) != 'text' %}
    {{ return(sluice._cast(value, type)) }}
  {% elif old.startswith('timestamp') %}
    {% set zone = '' if old.startswith('timestamp_ntz') else ' TZHTZM' %}
    {{ return('to_char(' ~ value ~ ", 'YYYY-MM-DD HH24:MI:SS.FF9" ~ zone ~ "')") }}
  {% endif %}
  {{ return(sluice._snowflake_readable_text(value, 'variant' if old == 'double' else old)) }}
{% endmacro %}


{# `try_cast` takes text only, and gives no nested value. #}
{% macro _snowflake_cast_or_null(value, type) %}
  {% set text = 'cast(' ~ value ~ ' as varchar)' %}
  {% if not sluice._snowflake_is_nested(type) %}
    {{ return('try_cast(' ~ text ~ ' as ' ~ type ~ ')') }}
  {% endif %}
  {% set parsed = 'try_parse_json(' ~ text ~ ')' %}
  {{ return('as_' ~ type | lower ~ '(' ~ parsed ~ ')' if type | lower in ['array', 'object'] else parsed) }}
{% endmacro %}


{# A cast to a type without a zone would drop an offset. #}
{% macro _snowflake_cast_in_place_or_null(value, type) %}
  {% set cast, text = sluice._snowflake_cast_or_null(value, type), 'cast(' ~ value ~ ' as varchar)' %}
  {% set in_utc = "cast(convert_timezone('UTC', try_cast(" ~ text ~ ' as timestamp_tz)) as ' ~ type ~ ')' %}
  {{ return('iff(regexp_like(' ~ text ~ ", '.*:.*[+-].*'), " ~ in_utc ~ ', ' ~ cast ~ ')' if sluice._lacks_a_zone(type) else cast) }}
{% endmacro %}
