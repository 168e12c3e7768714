{# Where dbt-databricks enters sluice by a path of its own. Streaming tables and materialized views are in lakeflow/. #}

{# Under materialization v2 the adapter compares a contract with the model's own query, and not with the gate's. #}
{% macro databricks__get_assert_columns_equivalent(sql) %}
  {{ return(sluice._compare_published_columns(sql)) }}
{% endmacro %}
