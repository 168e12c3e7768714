{# What has to run in front of a model's query. #}

{# The model's `sql_header`, where the adapter would run it. #}
{% macro _sql_header() %}
  {% set header = config.get('sql_header') if sluice._traits().reads_sql_header else none %}
  {{ return(header if header and header | trim else '') }}
{% endmacro %}


{# The statements that the adapter puts in front of the one that runs a model's `query`. #}
{% macro default__query_preamble(query) %}
  {{ return(sluice._sql_header()) }}
{% endmacro %}


{# dbt's statement without the header, which has run already in this session. #}
{% macro _without_sql_header(statement) %}
  {% set header = sluice._sql_header() %}
  {{ return(statement | replace(header, '', 1) if header and sluice._traits().sessions else statement) }}
{% endmacro %}
