{# Three casts: `_cast` may fail, `_try_cast` gives NULL instead, and `_safe_cast` does so with nothing set up. #}

{# A value as a column of this type would store it. #}
{% macro _cast(value, type) %}
  {{ return(adapter.dispatch('cast_as_stored', 'sluice')(value, type)) }}
{% endmacro %}

{% macro default__cast_as_stored(value, type) %}
  {{ return('cast(' ~ value ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{# A value in another type, or NULL where it does not convert. It may be rounded or cut. A statement that uses it has
   to come after those of `_try_cast_setup`. #}
{% macro _try_cast(value, type) %}
  {{ return(adapter.dispatch('cast_or_null', 'sluice')(value, type)) }}
{% endmacro %}

{% macro default__cast_or_null(value, type) %}
  {{ return('try_cast(' ~ value ~ ' as ' ~ type ~ ')') }}
{% endmacro %}


{% macro _try_cast_setup() %}
  {{ return(adapter.dispatch('cast_or_null_setup', 'sluice')()) }}
{% endmacro %}

{% macro default__cast_or_null_setup() %}
  {{ return([]) }}
{% endmacro %}


{# `_try_cast` in a form that a view or a CHECK can hold, or none if the engine has none. It serves `sluice.try_cast`. #}
{% macro _safe_cast(value, type) %}
  {{ return(adapter.dispatch('cast_in_place_or_null', 'sluice')(value, type)) }}
{% endmacro %}

{% macro default__cast_in_place_or_null(value, type) %}
  {% do sluice._refuse_function('run try_cast') if sluice._no_dialect() %}
  {{ return(sluice.default__cast_or_null(value, type)) }}
{% endmacro %}


{# What was given as a type and what is wrong with it, or none. A type is a name, and never further SQL. #}
{% macro _cast_problem(type) %}
  {% set outline = sluice._outline(type, types=true) | trim if type is string else '' %}
  {% set is_name = modules.re.match('^[A-Za-z][\\w ]*(\\(_*\\)|<_*>)?[\\w ]*(\\[\\])*$', outline) %}
  {% if not is_name or modules.re.search('[^\\w ,:()<>\\[\\]]', type | trim) %}
    {{ return(tojson(type) ~ '. Write the name of a type, such as integer, date or "decimal(10,2)". '
      ~ 'In YAML, put quotes around one with a comma.') }}
  {% elif not sluice._safe_cast('null', type | trim) %}
    {{ return(tojson(type) ~ ', to which this engine cannot cast without the risk of an error. docs/casts.md lists the types.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}
