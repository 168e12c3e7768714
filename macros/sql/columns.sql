{# Lists of columns. `_column_records` describes one. #}

{# The one of `columns` that a user means by `name`, which may be quoted or in another case, or none. #}
{% macro _column_named(columns, name) %}
  {% set bare = (name | string | trim).strip('"`') %}
  {% set alike = [] %}
  {% for column in columns if column.name | lower == bare | lower %}
    {% do alike.append(column) %}
  {% endfor %}
  {{ return((alike | selectattr('name', 'equalto', bare) | list + alike + [none])[0]) }}
{% endmacro %}


{# Those of `columns` whose names stand as words in `sql`. #}
{% macro _columns_in(sql, columns) %}
  {% set words = ' ' ~ modules.re.sub('\\W+', ' ', sql | lower) ~ ' ' %}
  {% set named = [] %}
  {% for column in columns if ' ' ~ modules.re.sub('\\W+', ' ', column.name | lower) | trim ~ ' ' in words %}
    {% do named.append(column) %}
  {% endfor %}
  {{ return(named) }}
{% endmacro %}


{% macro _column_list(columns) %}
  {{ return(columns | map(attribute='quoted') | join(', ')) }}
{% endmacro %}


{# Columns by their `id`, which is equal for two names that the engine takes for the same. #}
{% macro _by_id(columns) %}
  {{ return(dict(zip(columns | map(attribute='id') | list, columns) | list)) }}
{% endmacro %}


{# Where a macro takes SQL for each of some columns: the columns of these `names`, unchanged. #}
{% macro _as_they_are(names) %}
  {{ return(dict(zip(names, names) | list)) }}
{% endmacro %}


{# The rows of `source`, with the `columns` of `other` added as NULL. The engine copies their types, so that none is
   written out from a description. #}
{% macro _with_null_columns(source, columns, other) %}
  {% if not columns %}
    {{ return(source) }}
  {% endif %}
  {% set sql -%}
(
  select _sluice__given.*
    {%- for column in columns %},
    (select {{ column.quoted }} from {{ other }} as _sluice__typed where false) as {{ column.quoted }}
    {%- endfor %}
  from {{ source }} as _sluice__given
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
