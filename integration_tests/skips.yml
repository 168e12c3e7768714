# The tests that are skipped on an engine, by the reason. A test is named by any part of its id.
snowflake:
  Snowflake gives no line for an error in a value, so the rule is not named:
    - test_a_rule_that_cannot_be_evaluated_is_named[snowflake-table-cast
    - test_a_rule_that_cannot_be_evaluated_is_named[snowflake-incremental-cast
  The emulator reads a number as seconds since 1970 in a cast, as Snowflake does, but not in a try_cast:
    - test_try_cast_is_the_engines_cast_or_null[snowflake-timestamp
bigquery:
  BigQuery has no CHECK, and cannot add NOT NULL:
    - suite/constraints/
    - test_a_direct_insert_of_a_violation_is_refused
    - test_the_constraint_refuses_bad_text_from_any_writer
    - test_accept_says_at_once_if_a_constraint_would_refuse_the_row[bigquery-constrained
    - test_rules_that_share_a_long_beginning_get_a_constraint_each
  BigQuery gives no line for an error in a value, so the rule is not named:
    - test_a_rule_that_cannot_be_evaluated_is_named[bigquery-table-cast
    - test_a_rule_that_cannot_be_evaluated_is_named[bigquery-incremental-cast
  The adapter would drop the view first, so the run is refused, as engines/test_bigquery.py shows:
    - test_a_table_that_replaces_a_view_says_what_became_of_the_view
  BigQuery has no such cast to compare with:
    - test_try_cast_is_the_engines_cast_or_null[bigquery-decimal
    - test_try_cast_is_the_engines_cast_or_null[bigquery-real
  BigQuery casts to no digits, and engines/test_bigquery.py has a column that rounds:
    - test_a_value_is_judged_as_the_table_will_store_it[bigquery-decimals
    - test_a_value_that_the_models_new_type_would_round_stays_held
  BigQuery does not convert between these types in a write, with sluice or without:
    - test_a_value_is_judged_as_the_table_will_store_it[bigquery-float
    - test_a_value_is_judged_as_the_table_will_store_it[bigquery-timestamp
    - test_a_value_that_no_longer_casts_stays_and_the_others_are_written[bigquery-table_keeps_text
  The example project is written with VALUES, which BigQuery lacks:
    - ecosystem/test_clean_data.py
dbt2:
  The alpha does not show the source of a macro:
    - test_a_macro_of_the_project_may_call_the_hook
  The alpha runs no Python model on DuckDB:
    - test_a_python_model_takes_the_hook
    - test_the_manual_gates_a_python_model_through_a_sql_one
