{# Runs a statement in the node's transaction, where the engine has them. #}
{% macro _run(sql) %}
  {% do adapter.execute(sql, auto_begin=true, fetch=false) %}
{% endmacro %}


{# The rows of a query, each a dict with lower-case keys. #}
{% macro _fetch(sql) %}
  {% set table = adapter.execute(sql, auto_begin=true, fetch=true)[1] %}
  {% set names = table.column_names | map('lower') | list %}
  {% set rows = [] %}
  {% for values in table.rows %}
    {% do rows.append(dict(zip(names, values) | list)) %}
  {% endfor %}
  {{ return(rows) }}
{% endmacro %}
