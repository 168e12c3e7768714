{# The SQL of statistics. #}

{% macro _double() %}
  {{ return(sluice._engine().double or 'double precision') }}
{% endmacro %}


{# A random number from 0 to 1 for each row. #}
{% macro _chance() %}
  {{ return(sluice._engine().chance or 'random()') }}
{% endmacro %}


{# An aggregate: the value that a whole `percent` of the values are below. It may be an estimate. #}
{% macro _quantile(value, percent) %}
  {% set form = sluice._engine().quantile or 'percentile_cont(<percent> / 100.0) within group (order by <value>)' %}
  {{ return(form | replace('<percent>', percent | string) | replace('<value>', value)) }}
{% endmacro %}


{# A number, or NULL if it is infinite or NaN, which no statistic can take. #}
{% macro _finite(number) %}
  {% set value = 'cast(' ~ number ~ ' as ' ~ sluice._double() ~ ')' %}
  {{ return('case when abs(' ~ value ~ ') < 1e100 then ' ~ value ~ ' end') }}
{% endmacro %}
