{# The kinds of rule that this folder adds. `_catalogue_entry` describes the entries. Each `watches`, which has the start of
   a run ask `_watch_problems` about its tests. #}

{% macro _entry__sluice__expect_valid() %}
  {% set optional = {'format': none, 'pattern': none} %}
  {{ return({'required': ['column_name'], 'optional': optional, 'violation': '_is_invalid', 'check': '_check_format', 'watches': true}) }}
{% endmacro %}


{% macro _entry__sluice__expect_castable() %}
  {{ return({'required': ['column_name', 'to'], 'optional': {}, 'violation': '_is_uncastable', 'check': '_check_cast', 'watches': true}) }}
{% endmacro %}


{% macro _entry__sluice__expect_fresh() %}
  {{ return({
    'required': [], 'optional': {'loaded_at_field': none, 'warn_after': none, 'error_after': none, 'column_name': none}, 'watches': true,
    'check': '_check_freshness', 'measure': '_measure_freshness', 'errors_from': 2, 'ages': true, 'config': sluice._freshness_config(),
  }) }}
{% endmacro %}


{% macro _entry__sluice__expect_usual_volume() %}
  {{ return({
    'required': [], 'optional': {'min_history': 7, 'since': none, 'column_name': none}, 'watches': true,
    'check': '_check_history', 'measure': '_measure_volume', 'errors_from': 1, 'needs_log': true, 'config': sluice._history_config(),
  }) }}
{% endmacro %}


{% macro _entry__sluice__expect_usual() %}
  {% set volume = sluice._entry__sluice__expect_usual_volume() %}
  {% set optional = dict(volume.optional, group_by=none) %}
  {{ return(dict(volume, required=['metric'], optional=optional, check='_check_metric', measure='_measure_usual')) }}
{% endmacro %}


{% macro _entry__sluice__expect_usual_cadence() %}
  {{ return(dict(sluice._entry__sluice__expect_usual_volume(), measure='_measure_cadence', ages=true)) }}
{% endmacro %}


{% macro _entry__sluice__expect_complete() %}
  {{ return({
    'required': [], 'optional': {'of': none, 'max_held': 0, 'measure': none, 'where': none, 'column_name': none}, 'watches': true,
    'check': '_check_completeness', 'measure': '_measure_completeness', 'errors_from': 1, 'ages': true, 'looks_upstream': true,
    'config': sluice._history_config(),
  }) }}
{% endmacro %}


{# How dbt itself tells the two ages apart. It prints a threshold that is met, so each says what it means. #}
{% macro _freshness_config() %}
  {{ return({
    'fail_calc': 'coalesce(max(staleness), 0)',
    'warn_if': '> 0 /* empty, or older than warn_after */',
    'error_if': '> 1 /* empty, or older than error_after */',
  }) }}
{% endmacro %}


{# dbt's defaults, set again so that a tolerance for all of a project's tests cannot silence these. #}
{% macro _history_config() %}
  {{ return({'fail_calc': 'count(*)', 'warn_if': '!= 0', 'error_if': '!= 0'}) }}
{% endmacro %}
