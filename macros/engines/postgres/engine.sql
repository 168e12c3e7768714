{% macro postgres__engine() %}
  {# Redshift inherits these macros, and has none of what they need. With `autocommit`, dbt still begins and commits
     transactions unless a behaviour flag says not to. `is not distinct from` cannot be hashed. A subquery needs an
     alias, and a join in brackets may have one or not. dbt starts an operation with a COMMIT that the driver does not notice,
     so no transaction follows unless the operation begins one. #}
  {% set autocommits = target.get('autocommit') and adapter.behavior.postgres_skip_autocommit_transaction_statements.no_warn %}
  {{ return({
    'supported': target.type == 'postgres' and dbt_version.startswith('1.'),
    'needs_dbt_core': 'it begins no transaction, and there sluice checks rows inside one',
    'transactions': not autocommits,
    'scripts': true,
    'is_date': "cast(pg_typeof(<value>) as text) = 'date'",
    'attempt': '_postgres_attempt',
    'row_id': 'ctid',
    'binds_views': true,
    'null_has_a_type': true,
    'folds_to': 'lower',
    'name_bytes': 63,
    'schema_takes_database': false,
    'array': 'cast(array[<items>] as text[])',
    'same': 'jsonb_build_array(<left>) = jsonb_build_array(<right>)',
    'statistics': 'analyze <table> (<columns>)',
    'session_zone': "current_setting('TimeZone')",
    'lock': ('' if autocommits else 'begin; ') ~ 'select pg_advisory_xact_lock(hashtext(<name>))',
    'shared_lock': 'select pg_advisory_xact_lock_shared(hashtext(<name>))',
    'bare_subquery': '((<query>) as _sluice__empty cross join (select) as _sluice__nothing)',
    'describe_each': '_postgres_describe_each',
    'carry_over_rollback': '_postgres_carry_over_rollback',
    'strategy_facts': '_postgres_strategy_facts',
    'exact_text': '_postgres_exact_text',
    'hash_row': '_postgres_hash_row',
    'cast_or_null': '_postgres_cast_or_null',
    'cast_or_null_setup': '_postgres_cast_or_null_setup',
    'cast_in_place_or_null': '_postgres_cast_in_place_or_null',
    'matches_whole': '_postgres_matches_whole',
    'parses_as_json': '_postgres_parses_as_json',
    'peer_regex_matches': '_postgres_peer_regex_matches',
    'epoch_seconds': '_postgres_epoch_seconds',
    'create_scratch_sql': '_postgres_create_scratch_sql',
    'replace_relation_sql': '_postgres_replace_relation_sql',
    'discard_table_sql': '_postgres_discard_table_sql',
    'before_delete_sql': '_postgres_before_delete_sql',
    'kept_types': '_postgres_kept_types',
    'delete_staged_sql': '_postgres_delete_staged_sql',
    'exchange_rows_sql': '_postgres_exchange_rows_sql',
    'create_shared': '_postgres_create_shared',
    'table_names': '_postgres_table_names',
    'relation_exists': '_postgres_relation_exists',
    'hidden_policies': '_postgres_hidden_policies',
    'read_constraints': '_postgres_read_constraints',
  }) }}
{% endmacro %}


{% macro _postgres_describe_each(sources, first) %}
  {% set sql %}
    select cast(number - 1 as integer) as source, attname as name, format_type(atttypid, atttypmod) as type
    from unnest(array[{{ sluice._literals(sources) }}]) with ordinality as sources (relation, number)
    join pg_attribute on attrelid = to_regclass(relation)
    where attnum > 0 and not attisdropped
    order by number, attnum
  {% endset %}
  {% set described = [] %}
  {% for _ in sources %}
    {% do described.append([]) %}
  {% endfor %}
  {% for row in sluice._fetch_after(first, sql) %}
    {% do described[row.source | int].append((row.name, row.type)) %}
  {% endfor %}
  {{ return(described) }}
{% endmacro %}


{% macro _postgres_exact_text(value, type) %}
  {% if modules.re.match('timestamp.* with time zone$', type) %}
    {{ return('((cast(' ~ value ~ " at time zone 'UTC' as text) || '+00') collate \"C\")") }}
  {% endif %}
  {% set trimmed = 'trim_scale(' ~ value ~ ')' if type == 'numeric' else value %}
  {{ return('(cast(' ~ trimmed ~ ' as text) collate "C")') }}
{% endmacro %}


{# The text of an array quotes and escapes its items, so one hash of it tells rows apart. #}
{% macro _postgres_hash_row(columns, qualifier) %}
  {{ return('md5(cast(cast(array[' ~ sluice._telling_texts(columns, qualifier) | join(', ') ~ '] as text[]) as text))') }}
{% endmacro %}


{% macro _postgres_cast_or_null(value, type) %}
  {% set arguments = value ~ ', ' ~ sluice._literal(type) ~ ', cast(null as ' ~ type ~ ')' %}
  {{ return('cast(pg_temp.sluice_try_cast(' ~ arguments ~ ') as ' ~ type ~ ')') }}
{% endmacro %}


{% macro _postgres_cast_or_null_setup() %}
  {% set function %}
    create or replace function pg_temp.sluice_try_cast(given anycompatible, type_name text, inout result anyelement)
    language plpgsql as $body$
    begin
      execute 'select cast($1 as ' || type_name || ')' into result using given;
    exception when data_exception or integrity_constraint_violation then
      result := null;
    end $body$
  {% endset %}
  {{ return([function]) }}
{% endmacro %}


{% macro _postgres_strategy_facts(name, config, key) %}
  {% set merges = name in ['merge', 'microbatch'] %}
  {{ return({'name': 'merge', 'null_keys_match': sluice._dbts_merge_matches_nulls(config)} if merges else {}) }}
{% endmacro %}


{# `if not exists` alone fails when two transactions both find that it does not. #}
{% macro _postgres_create_shared(statements, table) %}
  {% do sluice._run_all(["select pg_advisory_xact_lock(hashtext('sluice'))"] + statements) %}
{% endmacro %}


{% macro _postgres_hidden_policies(relation) %}
  {% set sql = 'select 1 as found from pg_class where relrowsecurity and oid = ' ~ sluice._postgres_oid(relation) %}
  {{ return('the model has row-level security' if sluice._fetch(sql) else none) }}
{% endmacro %}


{# dbt drops a table with `cascade`, and its cache knows only of some of the views that go with it. #}
{% macro _postgres_relation_exists(relation) %}
  {{ return(sluice._fetch('select 1 as found where ' ~ sluice._postgres_oid(relation) ~ ' is not null') | length > 0) }}
{% endmacro %}


{% macro _postgres_oid(relation) %}
  {{ return('to_regclass(' ~ sluice._literal(relation.render()) ~ ')') }}
{% endmacro %}


{% macro _postgres_read_constraints(relation, checks_only) %}
  {% set table = sluice._postgres_oid(relation) %}
  {% set sql %}
    select 'check' as kind, conname as name, pg_get_expr(conbin, conrelid) as condition
    from pg_constraint where conrelid = {{ table }} and contype = 'c'
    union all
    select 'not_null', attname, null from pg_attribute where attrelid = {{ table }} and attnum > 0 and attnotnull
    union all
    select 'keys', attname, null from pg_attribute
    join pg_index on indrelid = attrelid and attnum = any(indkey) and (indisprimary or indisreplident)
    where attrelid = {{ table }}
  {% endset %}
  {% set found = {'checks': {}, 'not_null': [], 'keys': []} %}
  {% for row in sluice._fetch(sql) %}
    {% do found.checks.update({row.name: row.condition}) if row.kind == 'check' else found[row.kind].append(row.name) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
