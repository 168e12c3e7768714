{# What dbt's own tests mean, row by row. #}

{% macro _is_null(arguments, entry) %}
  {{ return('(' ~ arguments.column_name ~ ') is null') }}
{% endmacro %}


{% macro _is_not_accepted(arguments, entry) %}
  {% set values = arguments['values'] %}
  {% if arguments.quote and modules.re.search("['\\\\]", values | join) %}
    {% set listed = sluice._test_literals(values) %}
  {% else %}
    {% set listed = "'" ~ values | join("', '") ~ "'" if arguments.quote else values | join(', ') %}
  {% endif %}
  {{ return('(' ~ arguments.column_name ~ ') not in (' ~ listed ~ ')') }}
{% endmacro %}


{% macro _check_values(arguments, entry) %}
  {% set values = arguments['values'] %}
  {% set fine = values and values is iterable and values is not string and values is not mapping %}
  {{ return([] if fine else ['`values` is ' ~ tojson(values) ~ '. Give a list with at least one value.']) }}
{% endmacro %}


{# Tests put quotes around a value and escape nothing, so users escape it themselves. What is fit to stand between
   quotes is taken as it is, as the test takes it, even if it closes them to go on in SQL, like `a' || chr(39) || 'b`.
   Anything else is plain text. #}
{% macro _test_literal(value) %}
  {% set text = modules.re.sub("'\\s*(?:,|\\|\\|)[^']*'", '', value | string) %}
  {{ return("'" ~ value ~ "'" if sluice._fits_in_quotes(value) or sluice._fits_in_quotes(text) else sluice._literal(value)) }}
{% endmacro %}


{% macro _unique_column(arguments, entry) %}
  {{ return({'keys': [arguments.column_name], 'among': '(' ~ arguments.column_name ~ ') is not null'}) }}
{% endmacro %}


{% macro _unique_combination(arguments, entry) %}
  {% set keys = [] %}
  {% for column in sluice._as_list(arguments.combination_of_columns) %}
    {% do keys.append(sluice._quoted(column) if arguments.quote_columns else column) %}
  {% endfor %}
  {{ return({'keys': keys, 'among': none}) }}
{% endmacro %}


{% macro _parent_key(arguments, entry) %}
  {{ return({'key': arguments.column_name, 'parent': arguments.to | string, 'field': arguments.field}) }}
{% endmacro %}


{% macro _test_literals(values) %}
  {% set literals = [] %}
  {% for value in values %}
    {% do literals.append(sluice._test_literal(value)) %}
  {% endfor %}
  {{ return(literals | join(', ')) }}
{% endmacro %}
