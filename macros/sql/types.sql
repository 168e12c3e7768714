{# Types, and which of them can hold the values of another. #}

{# `number`, `time`, `text`, `null` for the type of a bare NULL, or `other`. #}
{% macro _type_family(type) %}
  {% for family, pattern in [
    ('number', '(u?(tiny|small|big|huge)?int(eger)?\\d*|decimal|(big)?numeric|number|fixed|real|float\\d*|double( precision)?)'
      ~ '\\s*(\\(.*\\))?'),
    ('time', 'date|datetime|timestamp\\w*(\\(\\d\\))?( with(out)? time zone)?'),
    ('text', '(text|string|varchar|character varying|character|char)(\\(\\d+\\))?( collate .*)?'),
    ('null', 'void|"null"'),
  ] if modules.re.match('^(' ~ pattern ~ ')$', type | lower | trim) %}
    {{ return(family) }}
  {% endfor %}
  {{ return('other') }}
{% endmacro %}


{% macro _are_times(one, other) %}
  {{ return(sluice._type_family(one) == 'time' and sluice._type_family(other) == 'time') }}
{% endmacro %}


{# Whether a value of one type is stored as it is in the other. Text of a fixed length is padded. #}
{% macro _alike(one, other) %}
  {% set any_length = '(?i)(text|string|varchar|character varying)(\\(\\d+\\))?$' %}
  {{ return(one == other or (modules.re.match(any_length, one) and modules.re.match(any_length, other))) }}
{% endmacro %}


{# A type that loses no value of either: one of the two, the narrowest exact number that holds both, or else text. #}
{% macro _type_for_both(old, new) %}
  {% if old == new or sluice._type_family(new) == 'null' %}
    {{ return(old) }}
  {% elif sluice._type_family(old) == 'null' %}
    {{ return(new) }}
  {% endif %}
  {% for narrow, wide in [(old, new), (new, old)] if sluice._holds_every(wide, narrow) %}
    {{ return(wide) }}
  {% endfor %}
  {% set old_digits, new_digits = sluice._digits(old), sluice._digits(new) %}
  {% if old_digits and new_digits %}
    {% set whole = [old_digits[0], new_digits[0]] | max %}
    {% set fraction = [old_digits[1], new_digits[1]] | max %}
    {% for type, digits in [(old, old_digits), (new, new_digits)] if digits == [whole, fraction] %}
      {{ return(type) }}
    {% endfor %}
    {% if whole + fraction <= 38 %}
      {{ return('decimal(' ~ (whole | round(0, 'ceil') | int + fraction) ~ ',' ~ fraction ~ ')') }}
    {% endif %}
  {% endif %}
  {% set is_any_text = sluice._type_family(old) == 'text' and '(' not in old %}
  {% set own = sluice._engine().wider_type %}
  {{ return(old if is_any_text else sluice[own](old, new) if own else dbt.type_string()) }}
{% endmacro %}


{# A timestamp holds every date, one with a zone every one without, and a double every number of 15 digits. #}
{% macro _holds_every(wide, narrow) %}
  {% set local = ['timestamp', 'timestamp without time zone', 'timestamp_ntz'] %}
  {% if wide | lower in ['double', 'double precision'] %}
    {{ return(sluice._digits(narrow) and sluice._digits(narrow) | sum <= 15) }}
  {% elif wide | lower == 'timestamp with time zone' or (wide, narrow) == ('timestamp', 'timestamp_ntz') %}
    {{ return(narrow | lower in local + ['date']) }}
  {% endif %}
  {{ return(narrow | lower == 'date' and wide | lower in local) }}
{% endmacro %}


{# An exact number's digits before and after the point, or none. An integer type fills only part of its first digit. #}
{% macro _digits(type) %}
  {% set integers = {'tinyint': 2.5, 'smallint': 4.5, 'int': 9.5, 'integer': 9.5, 'bigint': 18.5, 'hugeint': 38.5} %}
  {% set decimal = modules.re.findall('^(?:decimal|numeric)\\((\\d+), ?(\\d+)\\)$', type | lower) %}
  {% if decimal %}
    {{ return([decimal[0][0] | int - decimal[0][1] | int, decimal[0][1] | int]) }}
  {% endif %}
  {{ return([integers[type | lower], 0] if type | lower in integers else none) }}
{% endmacro %}


{# A value of the type `old` in a type that `_type_for_both` gave for it. #}
{% macro _widened(value, old, type) %}
  {% if old == type %}
    {{ return(value) }}
  {% endif %}
  {% set own = sluice._engine().widen %}
  {{ return(sluice[own](value, old, type) if own else sluice._cast(value, type)) }}
{% endmacro %}


{# The types that a contract gives to a new table's columns, by their names in lower case. #}
{% macro _contract_types(node) %}
  {% set types = {} %}
  {% if sluice._has_contract(node) and sluice._engine().contract_sets_types %}
    {% for column in node.columns.values() if column.get('data_type') %}
      {% do types.update({column.name | lower: column.data_type}) %}
    {% endfor %}
  {% endif %}
  {{ return(types) }}
{% endmacro %}


{% macro _null_has_a_type() %}
  {{ return(sluice._engine().null_has_a_type) }}
{% endmacro %}


{# Whether two types differ, and are both numbers, times or text. #}
{% macro _converts(old, new) %}
  {% set plain = ['number', 'time', 'text'] %}
  {{ return(old | lower != new | lower and sluice._type_family(old) in plain and sluice._type_family(new) in plain) }}
{% endmacro %}


{# Whether values of the two types can be compared: they are of one family, or one is text or a bare NULL. #}
{% macro _can_compare(old, new) %}
  {% set families = [sluice._type_family(old), sluice._type_family(new)] %}
  {{ return(families[0] == families[1] or 'text' in families or 'null' in families) }}
{% endmacro %}


{# A select list of `columns` for a table that sluice keeps, in types that take any later value of theirs. #}
{% macro _kept_values(columns) %}
  {% set own, values = sluice._engine().kept_types, [] %}
  {% set types = sluice[own](columns) if own else {} %}
  {% for column in columns %}
    {% set name = column.quoted %}
    {% do values.append('cast(' ~ name ~ ' as ' ~ types[column.id] ~ ') as ' ~ name if column.id in types else name) %}
  {% endfor %}
  {{ return(values) }}
{% endmacro %}
