{% macro snowflake__engine_traits() %}
  {# DDL commits the open transaction, and a write is full of it. So none is relied on. #}
  {{ return({
    'supported': true,
    'row_position': 'row_number() over (order by seq8())',
    'folds_to': 'upper',
    'backslash_escapes': true,
    'more_quotes': '\\$\\$[\\s\\S]*?\\$\\$|"[^"]*"',
    'line_comment': '--|//',
    'plain_groups': true,
    'raw_patterns': true,
    'after_removal': 'Time Travel and Fail-safe keep the earlier <table> until their periods have passed.',
    'after_erasure': 'Time Travel and Fail-safe keep the rows in earlier versions of <tables> until their periods have passed.',
    'array': 'array_construct(<items>)',
    'without_nulls': 'array_compact(<array>)',
    'contains': 'array_contains(to_variant(<item>), <array>)',
    'overlap': 'arrays_overlap(<left>, <right>)',
    'without_zeros': "rtrim(rtrim(<decimal>, '0'), '.')",
    'chance': 'uniform(0::float, 1::float, random())',
    'items': 'select cast(items.value as varchar) as <item>, <others> from <rows>, lateral flatten(input => <array>) as items',
    'current_user': 'current_user()',
  }) }}
{% endmacro %}


{% macro snowflake__ungated_config(config) %}
  {% if config.get('catalog_name') or config.get('table_format') | lower == 'iceberg' %}
    {{ return('sluice does not gate an Iceberg table, or one with a `catalog_name`, on Snowflake.') }}
  {% elif config.get('tmp_relation_type') == 'transient' %}
    {{ return('with `tmp_relation_type: transient` the adapter stores the batch before sluice has judged it. Use `table` or `view`.') }}
  {% elif config.materialized == 'incremental' and not dbt.default__process_schema_changes %}
    {{ return('this version of dbt-adapters gives sluice no way into an incremental write on Snowflake. Upgrade it, with dbt-snowflake.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# `insert_overwrite` replaces the whole table. #}
{% macro snowflake__strategy_facts(name, config, key) %}
  {% set merges = name in ['default', 'merge'] %}
  {{ return({
    'name': 'merge' if merges else name,
    'null_keys_match': merges and sluice._dbts_merge_matches_nulls(config),
    'partitions': [],
  }) }}
{% endmacro %}


{% macro snowflake__create_batch_sql(relation, sql) %}
  {{ return(snowflake__create_view_as_with_temp_flag(relation, sql, true)) }}
{% endmacro %}


{% macro snowflake__hidden_policies(relation) %}
  {{ return('on Snowflake the model can have a masking or a row access policy that dbt does not know of') }}
{% endmacro %}
