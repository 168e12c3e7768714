{# The one way for an engine to differ: its record, which `<adapter>__engine` in engines/<adapter>/engine.sql returns.
   The record lists what is not standard. Only sql/, staging/ and engines/ read it.

   Facts:
     supported               whether sluice knows the adapter
     needs_dbt_core          why that is not so for the adapter of dbt 2.0
     transactions            whether dbt's write and sluice's statements commit together
     one_database_at_a_time  whether a transaction can write to one database only
     sessions                whether temporary objects last from one statement to the next
     scripts                 whether one call may hold several statements
     row_id                  the hidden column that tells a table's rows apart
     commit_before_delete    whether a new table is cheaper to delete from once it is committed
     reads_sql_header        whether the adapter runs a model's `sql_header`
     contract_sets_types     whether a contracted table gets the declared types, and not the query's
     null_passes_check       whether a CHECK constraint that is NULL accepts the row
     null_has_a_type         whether a subquery's bare NULL can be compared with values of one type only
     folds_to                `lower` or `upper`: the case that a bare name takes, unless case never matters
     tables_hide_columns     whether a table's name wins over a column of the same name
     backslash_escapes       whether a backslash escapes in a string literal
     more_quotes             a pattern for quoted text in forms that only this engine has
     line_comment            a pattern for what starts a comment that ends with its line
     flat_comments           whether a comment in brackets ends at the first `*/`, and so can have no other inside it
     binds_views             whether a view is dropped along with a table that it reads
     plain_groups            whether regular expressions lack groups of the form `(?:...)`
     raw_patterns            whether `is_raw` has an effect in the regex tests of dbt_expectations
     name_bytes              the longest name of a table
     schema_takes_database   whether `create schema` takes the database's name
     after_removal           what a user must know when a column is removed from a table
     after_erasure           the same when rows are erased from tables
     native_materializations those whose rules the engine itself enforces

   SQL, with names in angle brackets for the parts to fill in:
     array, without_nulls, any_items, contains, overlap, items, joined    see arrays.sql
     same, bare_subquery     see text.sql
     double, without_zeros, is_date    a type, a decimal's text, and whether a value is a date
     null_if_it_throws       a condition on one row, which is NULL where it would throw
     batch_bound             a time in UTC, as the adapter compares a microbatch's rows with it
     row_position            a number for each row, in the order in which they come, or none if a table keeps no order
     row_mark                a value that is unique to each row, where that is cheaper than its position
     table_options           what follows the name in `create table`
     statistics              the statement that tells the planner of a new table
     current_user, lock, shared_lock    see staging/operations.sql
     session_zone            the name of the session's time zone, where `set time zone` changes it

   Any other entry names the engine's own macro for a job. The macro that reads the entry describes the job, and does it
   in the standard way if there is no entry. docs/development/adding-an-engine.md lists them. #}

{% macro _engine() %}
  {% set known = sluice._recall('engine') if execute else none %}
  {% set engine = known or dict(sluice._standard_engine(), **adapter.dispatch('engine', 'sluice')()) %}
  {{ return(sluice._remember('engine', engine) if execute and not known else engine) }}
{% endmacro %}


{% macro default__engine() %}
  {{ return({}) }}
{% endmacro %}


{# An entry that is not here is false or empty, or has its standard form where it is read. #}
{% macro _standard_engine() %}
  {{ return({
    'sessions': true,
    'reads_sql_header': true,
    'contract_sets_types': true,
    'null_passes_check': true,
    'line_comment': '--',
    'name_bytes': 255,
    'schema_takes_database': true,
    'native_materializations': [],
    'row_position': 'row_number() over ()',
    'table_options': '',
    'current_user': 'current_user',
  }) }}
{% endmacro %}
