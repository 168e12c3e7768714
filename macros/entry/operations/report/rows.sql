{# How a query's rows reach the `sluice` command. #}

{# A query's rows as dicts of text, because dbt cannot write a decimal as JSON. NULLs are left out. #}
{% macro _report_rows(sql) %}
  {% set table = run_query(sql) %}
  {% set names = table.column_names | map('lower') | list %}
  {% set records = [] %}
  {% for row in table.rows %}
    {% set record = {} %}
    {% for name in names %}
      {% if row[loop.index0] is not none %}
        {% do record.update({name: row[loop.index0] | string}) %}
      {% endif %}
    {% endfor %}
    {% do records.append(record) %}
  {% endfor %}
  {{ return(records) }}
{% endmacro %}


{# A time as microseconds since 1970. As text, some engines would write it in the session's zone. #}
{% macro _report_time(moment) %}
  {{ return('cast(round(' ~ sluice._epoch(moment) ~ ' * 1000000) as bigint)') }}
{% endmacro %}
