{# Delta Lake, through dbt-spark or dbt-databricks. #}

{% macro spark__engine() %}
  {# Column mapping lets sluice's tables take any column name that the model's can. #}
  {{ return({
    'supported': true,
    'row_position': 'monotonically_increasing_id()',
    'reads_sql_header': false,
    'contract_sets_types': false,
    'null_passes_check': false,
    'backslash_escapes': true,
    'more_quotes': "\\b[rR]'[^']*'",
    'name_bytes': 128,
    'schema_takes_database': false,
    'table_options': " using delta tblproperties ('delta.columnMapping.mode' = 'name')",
    'after_removal': "Delta's time travel can still read it in earlier versions of <table>, until VACUUM removes them.",
    'after_erasure': "Delta's time travel can still read the rows in earlier versions of <tables>. To purge them, run "
      ~ 'REORG TABLE ... APPLY (PURGE) on each, and VACUUM once its retention period has passed.',
    'array': 'cast(array(<items>) as array<string>)',
    'without_nulls': 'array_except(<array>, array(cast(null as string)))',
    'contains': 'array_contains(<array>, <item>)',
    'overlap': 'arrays_overlap(<left>, <right>)',
    'double': 'double',
    'items': 'select explode(<array>) as <item>, <others> from <rows>',
    'joined': "array_join(<array>, ', ')",
    'current_user': 'current_user()',
    'session_zone': 'current_timezone()',
    'describe_each': '_spark_describe_each',
    'strategy_facts': '_spark_strategy_facts',
    'exact_text': '_spark_exact_text',
    'readable_text': '_spark_readable_text',
    'kept_types': '_spark_kept_types',
    'cast_in_place_or_null': '_spark_cast_in_place_or_null',
    'widen': '_spark_widen',
    'cast_or_null': '_spark_cast_or_null',
    'matches_whole': '_spark_matches_whole',
    'parses_as_json': '_spark_parses_as_json',
    'peer_regex_matches': '_spark_peer_regex_matches',
    'epoch_seconds': '_spark_epoch_seconds',
    'add_columns': '_spark_add_columns',
    'create_shared': '_spark_create_shared',
    'table_names': '_spark_table_names',
    'read_constraints': '_spark_read_constraints',
    'change_constraints': '_spark_change_constraints',
    'create_with_checks': '_spark_create_with_checks',
    'not_null_set_again': '_spark_not_null_set_again',
  }) }}
{% endmacro %}


{# DESCRIBE shortens a wide struct, and `typeof` does not. #}
{% macro _spark_describe_each(sources, first) %}
  {% set description = sluice._fetch_after(first, 'describe query ' ~ sluice._side_by_side(sources)) %}
  {% set described = [] %}
  {% for source, columns in zip(sources, sluice._by_source(description, 'col_name', 'data_type')) %}
    {% do described.append([]) %}
    {% for name, type in columns %}
      {% set asking = 'select typeof(first(' ~ sluice._quoted(name) ~ ')) as type from ' ~ source ~ ' where false' %}
      {% do described[-1].append((name, sluice._fetch(asking)[0].type if ' more field' in type else type)) %}
    {% endfor %}
  {% endfor %}
  {{ return(described) }}
{% endmacro %}


{% macro _spark_strategy_facts(name, config, key) %}
  {{ return({'name': 'append' if name == 'default' else name, 'null_keys_match': name == 'insert_overwrite'}) }}
{% endmacro %}


{% macro _spark_table_names(schema) %}
  {{ return(sluice._fetch('show tables in ' ~ schema) | map(attribute='tablename') | list) }}
{% endmacro %}


{% macro _spark_add_columns(relation, definitions) %}
  {% do sluice._run('alter table ' ~ relation ~ ' add columns (' ~ definitions | join(', ') ~ ')') %}
{% endmacro %}
