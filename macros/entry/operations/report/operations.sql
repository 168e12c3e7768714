{# What the `sluice` command runs. Each operation only reads, and prints one line of JSON.
    `since` is a UTC time as 'YYYY-MM-DD HH:MM:SS'. cli/sluice_cli/log.py defines the records. #}

{# For `sluice notify`: everything from `since` on or, without it, each latest result and where the latest run began. #}
{% macro _print_results(since=none, gap_seconds=0) %}
  {% set log = sluice._logged_events() %}
  {% do sluice._report_print(log, {
    'results': sluice._report_rows(sluice._report_results_sql(log, since)),
    'latest_run': [] if since else sluice._report_rows(sluice._report_latest_run_sql(log, gap_seconds)),
    'quarantines': sluice._report_quarantines(),
  } if log else {}) %}
{% endmacro %}


{# For `sluice report`: each latest result, the history from `since` on, and what else sluice keeps for each model. #}
{% macro _print_report(since, row_values=false) %}
  {% set log = sluice._logged_events() %}
  {% do sluice._report_print(log, {
    'results': sluice._report_rows(sluice._report_results_sql(log)),
    'write_history': sluice._report_rows(sluice._report_write_history_sql(log, since)),
    'rule_history': sluice._report_rule_history(log, since),
    'test_history': sluice._report_rows(sluice._report_test_history_sql(log, since)),
    'stops': sluice._report_rows(sluice._report_stops_sql(log, since)),
    'quarantines': sluice._report_quarantines(),
    'shadows': sluice._report_rows(sluice._report_shadows_sql(log, since)),
    'decisions': sluice._report_decisions(sluice._gated_nodes()),
    'metrics': sluice._report_metrics(sluice._gated_nodes(), since, row_values),
  } if log else {}) %}
{% endmacro %}


{% macro _report_print(log, tables) %}
  {% do print('sluice-json:' ~ tojson({
    'format': 1,
    'project': project_name,
    'target': target.name,
    'log': sluice._event_log() | string,
    'tables': dict(declared=sluice._report_declared(), **tables) if log else none,
  })) %}
{% endmacro %}
