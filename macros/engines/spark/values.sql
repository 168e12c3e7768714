{# Values that a cast to string would spoil: it runs the items of a nested value together and leaves out the names of
   its fields, and it does not take GEOMETRY or GEOGRAPHY at all. #}

{# A timestamp is written in UTC, since the hour that repeats in autumn has two instants for each local time. Where the type is
   not known, its JSON has the offset. A variant keeps the quotes of its text, and the entries of a map are sorted. #}
{% macro _spark_exact_text(value, type) %}
  {% if type == 'timestamp' %}
    {{ return("cast(timestamp_ntz '1970-01-01 00:00:00' + interval '0.000001' second * unix_micros(" ~ value ~ ') as string)') }}
  {% elif not type %}
    {% set in_doubt = 'typeof(' ~ value ~ ") in ('timestamp', 'variant')" %}
    {{ return('(cast(' ~ value ~ ' as string) || if(' ~ in_doubt ~ ', to_json(array(' ~ value ~ ")), ''))") }}
  {% elif type == 'variant' or 'map<' in type %}
    {{ return('to_json(' ~ sluice._spark_in_order(value, type) ~ ', ' ~ sluice._json_options() ~ ')') }}
  {% endif %}
  {{ return(sluice._spark_readable_text(value, type)) }}
{% endmacro %}


{% macro _spark_widen(value, old, type) %}
  {% if type | lower == 'string' and old != 'binary' %}
    {{ return(sluice._spark_readable_text(value, old)) }}
  {% endif %}
  {{ return(sluice._cast(value, type)) }}
{% endmacro %}


{# A nested or a spatial value that changed its type is held as its readable text. #}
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


{% macro _spark_readable_text(value, type) %}
  {% if type == 'binary' %}
    {{ return('hex(' ~ value ~ ')') }}
  {% elif type.startswith('geometry') or type.startswith('geography') %}
    {{ return('(cast(st_srid(' ~ value ~ ") as string) || ';' || hex(st_asbinary(" ~ value ~ ')))') }}
  {% elif '<' in type %}
    {{ return('to_json(' ~ value ~ ', ' ~ sluice._json_options() ~ ')') }}
  {% endif %}
  {{ return('cast(' ~ value ~ ' as string)') }}
{% endmacro %}


{# A nested value in which each map is a sorted array of its entries as text. #}
{% macro _spark_in_order(value, type) %}
  {% if 'map<' not in type %}
    {{ return(value) }}
  {% endif %}
  {% set kind, item = type.split('<')[0], '_sluice__' ~ type | length %}
  {% set parts, fields = sluice._split_terms(type[kind | length + 1:-1], types=true), [] %}
  {% if kind == 'array' %}
    {{ return('transform(' ~ value ~ ', ' ~ item ~ ' -> ' ~ sluice._spark_in_order(item, parts[0]) ~ ')') }}
  {% elif kind == 'map' %}
    {% set entry = 'struct(' ~ item ~ '.key, ' ~ sluice._spark_in_order(item ~ '.value', parts[1]) ~ ')' %}
    {{ return('array_sort(transform(map_entries(' ~ value ~ '), ' ~ item ~ ' -> to_json(' ~ entry ~ ', '
      ~ sluice._json_options() ~ ')))') }}
  {% endif %}
  {% for part in parts %}
    {% set name, own_type = part.split(':', 1) %}
    {% do fields.append(sluice._spark_in_order(value ~ '.' ~ sluice._quoted(name.strip('`')), own_type)) %}
  {% endfor %}
  {{ return('if(' ~ value ~ ' is null, null, struct(' ~ fields | join(', ') ~ '))') }}
{% endmacro %}


{# A copy of a `varchar(3)` keeps that limit unless it is cast, though it is described as a string. #}
{% macro _spark_kept_types(columns) %}
  {% set types = {} %}
  {% for column in columns if modules.re.match('(?=.*\\bstring\\b)[\\w<>:,()]+$', column.type) %}
    {% do types.update({column.id: column.type}) %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}


{# A cast to the type without a zone would drop an offset. #}
{% macro _spark_cast_in_place_or_null(value, type) %}
  {% set cast, text = 'try_cast(' ~ value ~ ' as ' ~ type ~ ')', 'cast(' ~ value ~ ' as string)' %}
  {% set in_utc = 'cast(' ~ sluice._spark_exact_text('try_cast(' ~ text ~ ' as timestamp)', 'timestamp') ~ ' as timestamp_ntz)' %}
  {{ return('if(' ~ text ~ " rlike ':.*[-+A-Z]', " ~ in_utc ~ ', ' ~ cast ~ ')' if type | lower == 'timestamp_ntz' else cast) }}
{% endmacro %}
