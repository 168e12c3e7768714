{% macro snowflake__engine() %}
  {# DDL commits the open transaction, and a write is full of it. So none is relied on. #}
  {{ return({
    'supported': true,
    'row_position': 'row_number() over (order by seq8())',
    'row_mark': 'uuid_string()',
    'is_date': "typeof(to_variant(<value>)) = 'DATE'",
    'folds_to': 'upper',
    'backslash_escapes': true,
    'more_quotes': '\\$\\$[\\s\\S]*?\\$\\$|"[^"]*"',
    'line_comment': '--|//',
    'flat_comments': true,
    'batch_bound': "to_timestamp_tz('<time>')",
    'plain_groups': true,
    'raw_patterns': true,
    'after_removal': 'Time Travel and Fail-safe keep the earlier <table> until their periods have passed.',
    'after_erasure': 'Time Travel and Fail-safe keep the rows in earlier versions of <tables> until their periods have passed.',
    'array': 'array_construct(<items>)',
    'without_nulls': 'array_compact(<array>)',
    'contains': 'array_contains(to_variant(<item>), <array>)',
    'overlap': 'arrays_overlap(<left>, <right>)',
    'without_zeros': "rtrim(rtrim(<decimal>, '0'), '.')",
    'items': 'select cast(_sluice_flat.value as varchar) as <item>, <others> from <rows>, '
      ~ 'lateral flatten(input => <array>) as _sluice_flat',
    'current_user': 'current_user()',
    'describe_each': '_snowflake_describe_each',
    'strategy_facts': '_snowflake_strategy_facts',
    'ungated_config': '_snowflake_ungated_config',
    'exact_text': '_snowflake_exact_text',
    'readable_text': '_snowflake_readable_text',
    'wider_type': '_snowflake_wider_type',
    'widen': '_snowflake_widen',
    'cast_or_null': '_snowflake_cast_or_null',
    'cast_in_place_or_null': '_snowflake_cast_in_place_or_null',
    'matches_whole': '_snowflake_matches_whole',
    'parses_as_json': '_snowflake_parses_as_json',
    'peer_regex_matches': '_snowflake_peer_regex_matches',
    'epoch_seconds': '_snowflake_epoch_seconds',
    'create_scratch_sql': '_snowflake_create_scratch_sql',
    'replace_relation_sql': '_snowflake_replace_relation_sql',
    'table_names': '_snowflake_table_names',
    'as_cached': '_snowflake_as_cached',
    'hidden_policies': '_snowflake_hidden_policies',
    'read_constraints': '_snowflake_read_constraints',
    'change_constraints': '_snowflake_change_constraints',
  }) }}
{% endmacro %}


{% macro _snowflake_ungated_config(config) %}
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
{% macro _snowflake_strategy_facts(name, config, key) %}
  {% set merges = name in ['default', 'merge'] %}
  {{ return({
    'name': 'merge' if merges else name,
    'null_keys_match': merges and sluice._dbts_merge_matches_nulls(config),
    'partitions': [],
  }) }}
{% endmacro %}


{% macro _snowflake_hidden_policies(relation) %}
  {{ return('on Snowflake the model can have a masking or a row access policy that dbt does not know of') }}
{% endmacro %}
