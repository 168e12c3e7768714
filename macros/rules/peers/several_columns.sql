{# Violations of the dbt_expectations tests that judge several columns together. #}

{% macro _wrong_pair(args, entry) %}
  {% set operator = entry.operator ~ ('=' if args.get('or_equal') else '') %}
  {{ return(sluice._unless(args, sluice._as_written(args.column_A) ~ ' ' ~ operator ~ ' ' ~ args.column_B)) }}
{% endmacro %}


{% macro _pair_outside_set(args, entry) %}
  {% set pairs = [] %}
  {% for a, b in args.value_pairs_set %}
    {% do pairs.append('(' ~ args.column_A ~ ' = ' ~ a ~ ' and ' ~ args.column_B ~ ' = ' ~ b ~ ')') %}
  {% endfor %}
  {{ return(sluice._unless(args, pairs | join(' or '))) }}
{% endmacro %}


{# The columns that a uniqueness test compares (`keys`), and the rows that it looks at (`among`).
    `row_condition` has no brackets in the real tests, so `ignore_row_if` narrows only the last branch of an `or`. #}
{% macro _compared_columns(args, entry) %}
  {% set keys = [] %}
  {% for column in args.get('column_list') or [args.column_name] %}
    {% do keys.append(sluice._quoted(column) if args.get('quote_columns') else column) %}
  {% endfor %}
  {% set joiner = ' and ' if args.get('ignore_row_if') == 'any_value_is_missing' else ' or ' %}
  {% set present = '(' ~ keys | join(' is not null' ~ joiner) ~ ' is not null)' %}
  {% set among = sluice._as_written(args.row_condition) ~ ' and ' ~ present if args.row_condition else present %}
  {{ return({'keys': keys, 'among': '(' ~ among ~ ')'}) }}
{% endmacro %}


{# The real test counts the distinct values of a row as text, so a NULL fails it just as a repeat does. #}
{% macro _repeat_within_row(args, entry) %}
  {% set compared = sluice._compared_columns(args, entry) %}
  {% set earlier = [] %}
  {% set faults = [] %}
  {% for column in compared['keys'] %}
    {% set text = 'cast(' ~ column ~ ' as ' ~ dbt.type_string() ~ ')' %}
    {% set repeats = ' or ' ~ text ~ ' in (' ~ earlier | join(', ') ~ ')' if earlier else '' %}
    {% do faults.append(column ~ ' is null' ~ repeats) %}
    {% do earlier.append(text) %}
  {% endfor %}
  {{ return(compared.among ~ ' and (' ~ faults | join(' or ') ~ ')') }}
{% endmacro %}
