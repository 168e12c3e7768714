{# Numbers in SQL. #}

{% macro _double() %}
  {{ return(sluice._engine().double or 'double precision') }}
{% endmacro %}


{# A number, or NULL if it is infinite or NaN, which no statistic can take. #}
{% macro _finite(number) %}
  {% set value = 'cast(' ~ number ~ ' as ' ~ sluice._double() ~ ')' %}
  {{ return('case when abs(' ~ value ~ ') < 1e100 then ' ~ value ~ ' end') }}
{% endmacro %}
