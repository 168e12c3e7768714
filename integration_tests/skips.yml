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
  BigQuery has no operator for a remainder:
    - test_a_remainder_in_a_threshold_is_no_percentage
  The example project is written with VALUES, which BigQuery lacks:
    - ecosystem/test_clean_data.py
dbt2:
  The alpha crashes in the trial's `erase`, and records no result of a build in which a test cannot be parsed:
    - test_all_that_can_be_tried_passes
    - test_each_probe_fails_on_a_package
  The alpha stops the whole build, with no results, at a materialization that the adapter lacks:
    - test_what_fails_without_sluice_too_is_not_tried
  The alpha keeps no session, so no later statement has the zone that a header sets:
    - test_an_eviction_judges_in_the_zone_of_the_model_and_then_goes_back_to_its_own[duckdb-header
  # Tests of the harness for dbt-core, and tests that reach into its Python. They show no fault of dbt 2.0.
  The test is about how the harness runs dbt-core:
    - test_the_shortcuts_leave_the_manifest_that_plain_dbt_does
  The test counts the calls of macros inside dbt-core:
    - test_a_clean_build_compiles_few_lines
    - test_a_clean_build_adds_few_statements
    - test_a_further_rule_takes_few_calls
    - test_only_selected_models_are_planned_and_each_shape_once
    - test_a_test_run_reads_the_log_once_and_sends_one_query_for_each_test
  The test puts a stand-in for dbt State's plugin into dbt-core:
    - suite/run/test_dbt_state.py
  The test is about a flag of dbt-core:
    - test_the_parser_that_skips_sluices_hooks_is_named_in_the_error
  # What the alpha does otherwise.
  The alpha refuses a config key that it does not know, before sluice can:
    - test_each_mistake_is_named_with_its_fix[duckdb-key_too_high
  The alpha refuses dbt-duckdb's merge_update_condition as an unknown config key:
    - test_runs_that_work_without_the_default_work_with_it
  The alpha refuses a snapshot's sql_header as an unknown config key:
    - test_a_header_runs_once
  The alpha leaves a model with a failed batch out of its results, and does not retry it:
    - test_microbatches_are_counted_apart_and_a_lookback_doubles_nothing
    - test_a_retry_remembers_the_batches_that_went_through
  The alpha panics on a model with an index, since it has not implemented parse_index:
    - test_an_index_or_a_post_hook_never_meets_a_withheld_row[duckdb-unique_index
    - test_an_index_or_a_post_hook_never_meets_a_withheld_row[duckdb-expression_index
  The alpha has no way for a macro to make the table of a result, so every test sends its query:
    - test_a_known_result_takes_no_query_and_is_the_same
    - test_the_other_tests_go_to_the_materialization_that_is_given
    - test_the_materialization_saves_so_many_for_each_test
  The alpha keeps no session on DuckDB, so a write takes other statements than those counted:
    - test_rules_add_so_many_round_trips_to_a_build_with_the_same_plain_tests
  The alpha does not widen a column under sync_all_columns, with sluice or without:
    - test_a_column_with_a_constraint_can_be_widened
  The alpha passes over the tests that a package declares for another's model:
    - test_a_packages_rule_on_the_projects_model_reads_that_packages_variables
  The alpha does not show whether a test's error_if was written or is the default:
    - test_a_rule_fails_its_test_while_it_blocks_the_latest_write[duckdb-written_threshold
  The alpha gives a macro the default of an argument that is undefined:
    - test_what_is_no_materialization_is_refused[duckdb-elementary_is_missing
  The alpha's DuckDB 1.5.1 crashes in try(), so sluice cannot get past a rule that throws:
    - test_a_rule_that_would_block_fails_and_those_that_cannot_be_judged_are_named
    - test_a_test_that_throws_on_a_row_has_its_error_and_the_model_builds
    - test_a_rule_in_shadow_that_throws_fails_its_test_and_not_the_model
  The alpha's DuckDB 1.5.1 makes a file that cannot store a VARIANT:
    - test_a_value_has_one_text_and_shares_it_with_no_other[duckdb-variant
  The alpha's clone fails on DuckDB, where it finds no materialization for a view:
    - test_the_decisions_of_production_apply_in_another_environment[duckdb-clone
  The alpha has not implemented source freshness:
    - test_source_freshness_is_logged
  The alpha's message for a failed test is only the word Error:
    - test_dbts_message_names_the_age
  The alpha keeps only one of the tests that share a name:
    - test_one_alias_in_two_schemas_and_one_rule_name_on_two_models
  The alpha cannot parse an argument of several lines under a key that has a space:
    - test_an_import_adds_just_its_own_rules_and_a_second_changes_nothing
  The alpha does not show the source of a macro:
    - test_a_macro_of_the_project_may_call_the_hook
  The alpha runs no Python model on DuckDB:
    - test_a_python_model_takes_the_hook
    - test_the_manual_gates_a_python_model_through_a_sql_one
