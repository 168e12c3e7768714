{# The type of one of the API's fields, under the name that the shared macros know. #}
{% macro _bigquery_type(field, nested=false) %}
  {% set name = field.field_type | lower %}
  {% if name in ['record', 'struct'] %}
    {% set parts = [] %}
    {% for part in field.fields %}
      {% do parts.append(sluice._quoted(part.name) ~ ' ' ~ sluice._bigquery_type(part, nested=true)) %}
    {% endfor %}
    {% set type = 'struct<' ~ parts | join(', ') ~ '>' %}
  {% elif field.precision and not nested and field.mode != 'REPEATED' %}
    {% set type = 'decimal(' ~ field.precision ~ ',' ~ (field.scale or 0) ~ ')' %}
  {% elif name == 'range' %}
    {% set type = 'range<' ~ field.range_element_type.element_type | lower ~ '>' %}
  {% else %}
    {% set type = {'integer': 'bigint', 'int64': 'bigint', 'float': 'float64', 'bool': 'boolean'}.get(name, name) %}
  {% endif %}
  {{ return('array<' ~ type ~ '>' if field.mode == 'REPEATED' else type) }}
{% endmacro %}


{% macro _bigquery_lacks_text(type) %}
  {{ return(modules.re.match('(?i)^(array|struct|json|geography|bytes)\\b', type) is not none) }}
{% endmacro %}


{# The empty collation is none. #}
{% macro _bigquery_exact_text(value, type) %}
  {% if sluice._bigquery_lacks_text(type) %}
    {{ return('if(' ~ value ~ ' is null, null, to_json_string(' ~ value ~ '))') }}
  {% endif %}
  {% set text = 'cast(' ~ value ~ ' as string)' %}
  {{ return('collate(' ~ text ~ ", '')" if type in ['', 'string'] else text) }}
{% endmacro %}


{% macro _bigquery_wider_type(old, new) %}
  {% set exact = modules.re.findall('(?m)^(?:bigint|(?:big)?numeric|decimal\\(.*)$', old ~ '\n' ~ new) %}
  {% if exact | length == 2 %}
    {{ return('bignumeric' if 'bignumeric' in [sluice._bigquery_cast_type(old), sluice._bigquery_cast_type(new)] else 'numeric') }}
  {% endif %}
  {{ return('datetime' if [old, new] | sort == ['date', 'datetime'] else 'string') }}
{% endmacro %}


{% macro _bigquery_widen(value, old, type) %}
  {{ return(sluice._bigquery_exact_text(value, old) if type == 'string' else sluice._cast(value, type)) }}
{% endmacro %}


{# A cast takes no digits and no length. These are the numbers in brackets after a type's name, if it has any. #}
{% macro _bigquery_bounds(type) %}
  {% set bounds = modules.re.findall('^\\w+\\s*\\(\\s*(\\d+)\\s*(?:,\\s*(\\d+)\\s*)?\\)$', type) %}
  {{ return(bounds[0] | map('int') | list if bounds else none) }}
{% endmacro %}

{# The type without them that holds all its values. #}
{% macro _bigquery_cast_type(type) %}
  {% set bounds = sluice._bigquery_bounds(type) %}
  {% set name = type.split('(')[0] | trim | lower if bounds else type %}
  {% if bounds and name not in ['string', 'bytes'] %}
    {{ return('numeric' if bounds[1] <= 9 and bounds[0] - bounds[1] <= 29 else 'bignumeric') }}
  {% endif %}
  {{ return(name) }}
{% endmacro %}


{% macro _bigquery_cast_as_stored(value, type) %}
  {% set bounds, plain = sluice._bigquery_bounds(type), sluice._bigquery_cast_type(type) %}
  {% set rounded = 'round(cast(' ~ value ~ ' as bignumeric), ' ~ bounds[1] ~ ')' if bounds and 'numeric' in plain else value %}
  {{ return('cast(' ~ rounded ~ ' as ' ~ plain ~ ')') }}
{% endmacro %}


{# No cast leads back from the text of a nested value. #}
{% macro _bigquery_cast_or_null(value, type) %}
  {% set bounds, plain = sluice._bigquery_bounds(type), sluice._bigquery_cast_type(type) %}
  {% if sluice._bigquery_lacks_text(type) %}
    {{ return('cast(null as ' ~ plain ~ ')') }}
  {% elif not bounds %}
    {{ return('safe_cast(' ~ value ~ ' as ' ~ type ~ ')') }}
  {% elif plain == 'string' %}
    {% set text = 'safe_cast(' ~ value ~ ' as string)' %}
    {{ return('if(length(' ~ text ~ ') <= ' ~ bounds[0] ~ ', ' ~ text ~ ', null)') }}
  {% endif %}
  {% set rounded = 'round(safe_cast(' ~ value ~ ' as bignumeric), ' ~ bounds[1] ~ ')' %}
  {% set greatest = "bignumeric '0" ~ '9' * (bounds[0] - bounds[1]) ~ '.' ~ ('9' * bounds[1] or '0') ~ "'" %}
  {{ return('safe_cast(if(abs(' ~ rounded ~ ') <= ' ~ greatest ~ ', ' ~ rounded ~ ', null) as ' ~ plain ~ ')') }}
{% endmacro %}


{% macro _bigquery_cast_in_place_or_null(value, type) %}
  {{ return(none if sluice._bigquery_lacks_text(type) else sluice._bigquery_cast_or_null(value, type)) }}
{% endmacro %}
