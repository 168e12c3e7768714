{# Where dbt-snowflake enters sluice by a path of its own. #}

{# Old versions of dbt-adapters do not dispatch this one. There `adapter.dispatch` would stop every project from parsing. #}
{% macro snowflake__process_schema_changes(on_schema_change, source_relation, target_relation) %}
  {% do sluice._batch_at_the_gate(source_relation) %}
  {% set adapters_own = dbt.snowflake__process_schema_changes or dbt.default__process_schema_changes %}
  {% set process = sluice._next_macro('process_schema_changes', adapters_own) %}
  {{ return(process(on_schema_change, source_relation, target_relation)) }}
{% endmacro %}


{# dbt-snowflake makes the view from which an incremental write reads with a macro that is not dispatched. It then
   compares that with the table, and there the view is made again, of the rows that pass. #}
{% macro _batch_at_the_gate(relation) %}
  {% set node = sluice._model_being_built() %}
  {% if not node or model.language != 'sql' or sluice._own_ticket() %}
    {{ return(none) }}
  {% elif sluice._has_rules(node.unique_id) %}
    {% set call = {
      'macro': sluice._snowflake_create_batch_sql, 'before': [relation], 'after': [], 'keywords': {},
      'relation': relation, 'temporary': true,
    } %}
    {% do sluice._run(sluice._at_the_gate(compiled_code, call)) %}
  {% elif post_hooks or node.config['post-hook'] %}
    {% do sluice._make_way(node) %}
  {% endif %}
{% endmacro %}


{% macro _snowflake_create_batch_sql(relation, sql) %}
  {{ return(snowflake__create_view_as_with_temp_flag(relation, sql, true)) }}
{% endmacro %}


{# The adapter drops a view before it asks for the table that takes its place. #}
{% macro snowflake__drop_relation(relation) %}
  {{ return(sluice._drop_unless_spared(relation)) }}
{% endmacro %}


{# In an incremental write the adapter compares a contract with the model's own query, and not with the gate's. #}
{% macro snowflake__get_assert_columns_equivalent(sql) %}
  {{ return(sluice._compare_published_columns(sql)) }}
{% endmacro %}
