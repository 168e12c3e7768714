{# Where dbt-databricks enters sluice for a streaming table or a materialized view. Each hands on to the macro that
   would have run without sluice. A replacement needs no entry, because it ends in a `create`. #}

{% macro databricks__get_create_streaming_table_as_sql(relation, sql) %}
  {% if sluice._is_native_write(relation) %}
    {{ return(sluice._native_create(relation, sql)) }}
  {% endif %}
  {{ return(sluice._plain_create('streaming_table')(relation, sql)) }}
{% endmacro %}


{% macro databricks__get_create_materialized_view_as_sql(relation, sql) %}
  {% if sluice._is_native_write(relation) %}
    {{ return(sluice._native_create(relation, sql)) }}
  {% endif %}
  {{ return(sluice._plain_create('materialized_view')(relation, sql)) }}
{% endmacro %}


{% macro databricks__refresh_streaming_table(relation, sql) %}
  {% set refresh = sluice._without_sluice('refresh_streaming_table')(relation, sql) %}
  {{ return(sluice._native_refresh(relation, refresh) if sluice._is_native_write(relation) else refresh) }}
{% endmacro %}


{# The adapter also ends an `alter` with this, and there `_native_alter` decides. #}
{% macro databricks__refresh_materialized_view(relation) %}
  {% set refresh = sluice._without_sluice('refresh_materialized_view')(relation) %}
  {% set ours = sluice._is_native_write(relation) and not sluice._is_handing_on() %}
  {{ return(sluice._native_refresh(relation, refresh) if ours else refresh) }}
{% endmacro %}


{% macro databricks__get_alter_streaming_table_as_sql(relation, changes, sql) %}
  {% set alter = sluice._without_sluice('get_alter_streaming_table_as_sql') %}
  {% set call = {'macro': alter, 'before': [relation, changes], 'after': varargs, 'keywords': kwargs} %}
  {{ return(sluice._native_alter(relation, changes, sql, call)) }}
{% endmacro %}


{% macro databricks__get_alter_materialized_view_as_sql(relation, changes, sql) %}
  {% set alter = sluice._without_sluice('get_alter_materialized_view_as_sql') %}
  {% set call = {'macro': alter, 'before': [relation, changes], 'after': varargs, 'keywords': kwargs} %}
  {{ return(sluice._native_alter(relation, changes, sql, call)) }}
{% endmacro %}
