{# The dbt 2.0 engine keeps no session from one statement to the next. A commit writes a new table out again if rows were
   deleted from it, so a stage is committed first where that is safe. `try` takes no subquery, window or volatile function,
   and on stored text it can crash the DuckDB 1.5 that dbt 2.0 runs. #}
{% macro duckdb__engine() %}
  {% set sessions = dbt_version.startswith('1.') %}
  {{ return({
    'supported': true,
    'transactions': sessions and not adapter.config.credentials.disable_transactions,
    'one_database_at_a_time': true,
    'sessions': sessions,
    'scripts': sessions,
    'row_id': 'rowid',
    'commit_before_delete': true,
    'array': 'cast([<items>] as varchar[])',
    'without_nulls': 'list_filter(<array>, lambda item: item is not null)',
    'contains': 'list_contains(<array>, <item>)',
    'overlap': 'list_has_any(<left>, <right>)',
    'null_if_it_throws': 'try(<condition>)' if sessions else none,
    'current_user': none,
    'session_zone': "current_setting('TimeZone')" if sessions else none,
    'attempt': '_duckdb_attempt' if sessions else none,
    'describe_each': '_duckdb_describe_each',
    'carry_over_rollback': '_duckdb_carry_over_rollback',
    'batch_bound': "'<time>'",
    'exact_text': '_duckdb_exact_text',
    'readable_text': '_duckdb_readable_text',
    'cast_in_place_or_null': '_duckdb_cast_in_place_or_null',
    'hash_row': '_duckdb_hash_row',
    'wider_type': '_duckdb_wider_type',
    'matches_whole': '_duckdb_matches_whole',
    'parses_as_json': '_duckdb_parses_as_json',
    'peer_regex_matches': '_duckdb_peer_regex_matches',
    'epoch_seconds': '_duckdb_epoch_seconds',
    'exchange_rows_sql': '_duckdb_exchange_rows_sql',
    'read_constraints': '_duckdb_read_constraints',
    'change_constraints': '_duckdb_change_constraints',
    'not_in_a_check': '_duckdb_not_in_a_check',
    'read_local_yaml': '_duckdb_read_local_yaml',
  }) }}
{% endmacro %}


{% macro _duckdb_describe_each(sources, first) %}
  {% set description = sluice._fetch_after(first, 'describe ' ~ sluice._side_by_side(sources)) %}
  {{ return(sluice._by_source(description, 'column_name', 'column_type')) }}
{% endmacro %}


{# Going through bytes sheds the column's collation, which would clash with another column's. #}
{% macro _duckdb_exact_text(value, type) %}
  {% set plain = not type or type | upper in ['VARCHAR', 'TEXT'] or 'COLLATE' in type | upper %}
  {{ return('decode(encode(cast(' ~ value ~ ' as varchar)))' if plain else sluice._duckdb_typed_text(value, type | upper)) }}
{% endmacro %}


{# The text of a list quotes and escapes its items, so one hash of it tells rows apart. #}
{% macro _duckdb_hash_row(columns, qualifier) %}
  {{ return('md5(cast([' ~ sluice._telling_texts(columns, qualifier) | join(', ') ~ '] as varchar))') }}
{% endmacro %}


{# Unlike a merge, a delete can leave out the fingerprint of rows in other buckets. #}
{% macro _duckdb_exchange_rows_sql(relation, columns, bucket, changes) %}
  {% if not sluice._engine().transactions %}
    {{ return(sluice._merge_rows_sql(relation, columns, bucket, changes)) }}
  {% endif %}
  {% set delete -%}
delete from {{ relation }}
where case when {{ bucket }} in (select _sluice__bucket from {{ changes }}) then {{ sluice._fingerprint(columns) }} end
  in (select _sluice__mark from {{ changes }})
  {%- endset %}
  {{ return([delete, sluice._put_back_sql(relation, columns, changes)]) }}
{% endmacro %}


{# A cast between structs goes by the names of their fields, so one that has all of the other's holds both. #}
{% macro _duckdb_wider_type(old, new) %}
  {% set structs = modules.re.findall('(?m)^STRUCT\\((.*)\\)((?:\\[\\])*)$', old ~ '\n' ~ new) %}
  {% if structs | length == 2 and structs[0][1] == structs[1][1] %}
    {% set old_fields, new_fields = sluice._split_terms(structs[0][0]), sluice._split_terms(structs[1][0]) %}
    {% if not new_fields | reject('in', old_fields) | list %}
      {{ return(old) }}
    {% elif not old_fields | reject('in', new_fields) | list %}
      {{ return(new) }}
    {% endif %}
  {% endif %}
  {{ return(dbt.type_string()) }}
{% endmacro %}
