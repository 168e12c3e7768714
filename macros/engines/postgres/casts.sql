{# Postgres 15 has no cast that does not throw. So a value's text is checked first, and is cast only if it has a form
   that is sure to convert. Nested CASEs fix the order, which AND would not. #}

{# It is none for a type that has no check here. #}
{% macro _postgres_cast_in_place_or_null(value, type) %}
  {% set text = '(cast(' ~ value ~ ' as text) collate "C")' %}
  {% set name = (type | lower).split() | join(' ') %}
  {% set form = sluice._postgres_number_form(value, text, name)
    or sluice._postgres_time_form(value, text, name)
    or sluice._postgres_other_form(text, name) %}
  {% if not form %}
    {{ return(none) }}
  {% endif %}
  {% set checks = 'case when ' ~ form.checks | join(' then case when ') %}
  {% set ends = ' end' * form.checks | length %}
  {{ return('(' ~ checks ~ ' then cast(' ~ form.value ~ ' as ' ~ type ~ ')' ~ ends ~ ')') }}
{% endmacro %}


{# Each form has its `checks`, in order, and the `value` to cast once they are met. #}
{% macro _postgres_number_form(value, text, name) %}
  {% set bits = {'smallint': 15, 'int2': 15, 'int': 31, 'integer': 31, 'int4': 31, 'bigint': 63, 'int8': 63}.get(name) %}
  {% set decimal = modules.re.findall('^(decimal|numeric) ?(?:\\( ?(\\d+) ?(?:, ?(\\d+) ?)?\\))?$', name) %}
  {% set range = '1.5e-45 and 3.4028235e38' if name in ['real', 'float4']
    else '5e-324 and 1.7976931348623157e308' if name in ['double precision', 'float8', 'float'] else none %}
  {% set number = 'cast(' ~ text ~ ' as numeric)' %}
  {% set is_number = 'length(' ~ text ~ ') <= 1000 and '
    ~ sluice._matches_whole(text, '\\s*[+-]?(?:[0-9]+[.]?[0-9]*|[.][0-9]+)(?:[eE][+-]?[0-9]{1,4})?\\s*') %}
  {% if bits %}
    {# A cast rounds a number, and refuses text that has a fraction. #}
    {% set was_number = 'cast(pg_typeof(' ~ value ~ ") as text) in ('numeric', 'real', 'double precision')" %}
    {% set fits = 'round(' ~ number ~ ') between ' ~ -(2 ** bits) ~ ' and ' ~ (2 ** bits - 1) %}
    {{ return({'checks': [is_number, fits ~ ' and (' ~ text ~ " !~ '[.eE]' or " ~ was_number ~ ')'], 'value': number}) }}
  {% elif decimal and decimal[0][1] %}
    {% set digits, scale = decimal[0][1] | int, (decimal[0][2] or 0) | int %}
    {{ return({'checks': [is_number, 'abs(round(' ~ number ~ ', ' ~ scale ~ ')) < 1e' ~ (digits - scale)], 'value': text}) }}
  {% elif decimal %}
    {{ return({'checks': [is_number], 'value': text}) }}
  {% elif range %}
    {{ return({'checks': [is_number, number ~ ' = 0 or abs(' ~ number ~ ') between ' ~ range], 'value': text}) }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# Dates are in ISO order, which no DateStyle reads differently. A JSON path can try a day without throwing. A plain cast
   to a type without a zone would drop an offset. #}
{% macro _postgres_time_form(value, text, name) %}
  {% set time = '(?:[01]?[0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?' %}
  {% set zone = '(?: ?(?:[zZ]|UTC|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?))?' %}
  {% if modules.re.match('^time ?(\\(\\d\\))?( without time zone)?$', name) %}
    {{ return({'checks': [sluice._matches_whole(text, ' *' ~ time ~ ' *')], 'value': text}) }}
  {% elif not modules.re.match('^(date|timestamp(tz)? ?(\\(\\d\\))?( with(out)? time zone)?)$', name) %}
    {{ return(none) }}
  {% endif %}
  {% set day = 'substring(' ~ text ~ " from '[0-9]+-[0-9]+-[0-9]+')" %}
  {% set shape = ' *(?!0000)[0-9]{4}-(?:0?[1-9]|1[0-2])-(?:0?[1-9]|[12][0-9]|3[01])(?:[T ]' ~ time ~ zone ~ ')? *' %}
  {% set exists = 'jsonb_path_exists(to_jsonb(' ~ day ~ '), ' ~ sluice._literal('$.datetime("YYYY-MM-DD")') ~ ", '{}', true)" %}
  {% set has_offset = text ~ " ~ ':.*[+-]' and cast(pg_typeof(" ~ value ~ ") as text) not like 'time%'" %}
  {% set in_utc = 'case when ' ~ has_offset ~ ' then cast(' ~ text ~ " as timestamptz) at time zone 'UTC'"
    ~ ' else cast(' ~ text ~ ' as timestamp) end' %}
  {{ return({'checks': [sluice._matches_whole(text, shape), exists], 'value': in_utc if sluice._lacks_a_zone(name) else text}) }}
{% endmacro %}


{# Text that is too long for its type would be cut, which counts as an overflow. #}
{% macro _postgres_other_form(text, name) %}
  {% set length = modules.re.findall('^(?:varchar|character varying|char|character) ?\\( ?(\\d+) ?\\)$', name) %}
  {% set spellings = '\\s*(?:t|tr|tru|true|y|ye|yes|on|1|f|fa|fal|fals|false|n|no|of|off|0)\\s*' %}
  {% set is_boolean = sluice._matches_whole('lower(' ~ text ~ ')', spellings) %}
  {% set checks = {
    'text': 'true', 'varchar': 'true', 'character varying': 'true', 'boolean': is_boolean, 'bool': is_boolean,
    'uuid': sluice._matches_whole(text, '[0-9A-Fa-f]{8}(?:-?[0-9A-Fa-f]{4}){3}-?[0-9A-Fa-f]{12}'),
  } %}
  {% set check = 'length(' ~ text ~ ') <= ' ~ length[0] if length else sluice._is_json(text) if name == 'json' else checks.get(name) %}
  {{ return({'checks': [check], 'value': '(' ~ text ~ ' collate "default")'} if check else none) }}
{% endmacro %}
