{# Where dbt-spark and dbt-databricks enter sluice by a path of their own. #}

{# They drop some kinds of relation before they ask for the new one. #}
{% macro spark__drop_relation(relation) %}
  {{ return(sluice._drop_unless_spared(relation)) }}
{% endmacro %}
