{# A dialect is a folder that overrides the `default__` macros of this one, which are standard SQL or a refusal.
   docs/adding-an-engine.md lists them. Only dialects read the traits below. Other code asks for SQL or for work to be done. #}

{% macro default__engine_traits() %}
  {{ return({}) }}
{% endmacro %}


{% macro _traits() %}
  {% set known = graph.get('sluice:traits') if execute else none %}
  {% if known %}
    {{ return(known) }}
  {% endif %}
  {% set traits = dict(sluice._standard_traits(), **adapter.dispatch('engine_traits', 'sluice')()) %}
  {% if execute %}
    {% do graph.update({'sluice:traits': traits}) %}
  {% endif %}
  {{ return(traits) }}
{% endmacro %}


{# supported               whether sluice has a dialect for the adapter
   transactions            whether dbt's write and sluice's statements commit together
   one_database_at_a_time  whether a transaction can write to one database only
   sessions                whether temporary objects last from one statement to the next
   scripts                 whether one call may hold several statements
   catches_errors          whether SQL can catch an error, so that `run_judging` can name the rule behind it
   describes_queries       whether `describe_each` takes a query, and not only a table
   row_id                  the hidden column that tells a table's rows apart, or none
   row_position            SQL that numbers rows in the order in which they come, or none if a table keeps no order
   commit_before_delete    whether a new table is cheaper to delete from once it is committed
   reads_sql_header        whether the adapter runs a model's `sql_header`
   contract_sets_types     whether a contracted table gets the declared types, and not the query's
   null_passes_check       whether a CHECK constraint that is NULL accepts the row
   folds_to                `lower` or `upper`: the case that a bare name takes. It is none if case never matters
   aliases_hide_columns    whether a table's alias wins over a column of the same name
   backslash_escapes       whether a backslash escapes in a string literal
   more_quotes             a pattern for quoted text in forms that only this engine has, or none
   line_comment            a pattern for what starts a comment that ends with its line
   plain_groups            whether regular expressions lack groups of the form `(?:...)`
   raw_patterns            whether `is_raw` has an effect in the regex tests of dbt_expectations
   name_bytes              the longest name of a table
   schema_takes_database   whether `create schema` takes the database's name
   table_options           what follows the name in `create table`
   after_removal           what a user must know when a column is removed from a table, or none
   after_erasure           the same when rows are erased from tables
   native_materializations those whose rules the engine itself enforces
   The rest are SQL, with names in angle brackets for the parts to fill in. #}
{% macro _standard_traits() %}
  {{ return({
    'supported': false,
    'transactions': false,
    'one_database_at_a_time': false,
    'sessions': true,
    'scripts': false,
    'catches_errors': false,
    'describes_queries': false,
    'row_id': none,
    'row_position': 'row_number() over ()',
    'commit_before_delete': false,
    'reads_sql_header': true,
    'contract_sets_types': true,
    'null_passes_check': true,
    'folds_to': none,
    'aliases_hide_columns': false,
    'backslash_escapes': false,
    'more_quotes': none,
    'line_comment': '--',
    'plain_groups': false,
    'raw_patterns': false,
    'name_bytes': 255,
    'schema_takes_database': true,
    'table_options': '',
    'after_removal': none,
    'after_erasure': none,
    'native_materializations': [],
    'array': 'array[<items>]',
    'without_nulls': 'array_remove(<array>, null)',
    'any_items': '<array> is not null',
    'contains': '<item> = any(<array>)',
    'overlap': '<left> && <right>',
    'same': '<left> is not distinct from <right>',
    'bare_subquery': '(<query>)',
    'or_if_it_throws': none,
    'statistics': none,
    'double': 'double precision',
    'without_zeros': "trim(trailing '.' from trim(trailing '0' from <decimal>))",
    'chance': 'random()',
    'quantile': 'percentile_cont(<percent> / 100.0) within group (order by <value>)',
    'items': 'select unnest(<array>) as <item>, <others> from <rows>',
    'joined': "array_to_string(<array>, ', ')",
    'current_user': 'current_user',
    'lock': none,
    'shared_lock': none,
  }) }}
{% endmacro %}
