{# The log's table, and its columns. #}

{% macro _event_log() %}
  {% set schema = (var('sluice_schema', none) or '') | trim or target.schema %}
  {{ return(api.Relation.create(database=target.database or none, schema=schema, identifier='sluice_event_log', type='table')) }}
{% endmacro %}


{# The one list of the log's columns. A new one goes at the end, and older logs get it when next written. #}
{% macro _log_column_names() %}
  {{ return([
    'event_time', 'invocation_id', 'event_type', 'dataset', 'node_id', 'batch_id', 'outcome', 'name', 'condition', 'predicate_hash',
    'action', 'passed_records', 'failed_records', 'status', 'input_records', 'output_records', 'dropped_records', 'quarantined_records',
    'warned_records', 'write_mode', 'run_mode', 'test_id', 'test_failures', 'tied_records', 'message', 'location', 'released_records',
    'corrected_records', 'accepted_records', 'discarded_records', 'held_again_records', 'blocks_at', 'stored_as', 'run_columns',
    'held_records', 'repeated_records', 'repeated_bad_records', 'time_zone',
  ]) }}
{% endmacro %}


{# Their types, by name. #}
{% macro _log_columns() %}
  {% set text, columns = dbt.type_string(), {} %}
  {% for name in sluice._log_column_names() %}
    {% do columns.update({name: 'timestamp' if name == 'event_time' else 'bigint' if name.endswith(('_records', '_failures')) else text}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{# The names of the columns that the log has, or none if there is no log. A table of that name may be a user's own. #}
{% macro _present_log_columns() %}
  {% set log_table = sluice._event_log() %}
  {% if not sluice._existing(log_table) %}
    {{ return(none) }}
  {% endif %}
  {% set names = sluice._recall('log_columns') or sluice._columns_of(log_table) | map(attribute='name') | map('lower') | list %}
  {% do sluice._refuse_foreign_log() if ['event_type', 'invocation_id', 'predicate_hash'] | reject('in', names) | list %}
  {{ return(sluice._remember('log_columns', names)) }}
{% endmacro %}


{% macro _refuse_foreign_log() %}
  {% do sluice._refuse([sluice._event_log() ~ " is not sluice's event log, so sluice leaves it alone. Rename it, or set the var "
    ~ 'sluice_schema to keep the log in another schema.']) %}
{% endmacro %}


{# Creates the log, or adds the columns that it lacks. #}
{% macro _prepare_log() %}
  {% set names = sluice._log_column_names() %}
  {% set present = none if sluice._node_stored_as(sluice._event_log()) else sluice._present_log_columns() %}
  {% do sluice._complete_log(present or []) if names | reject('in', present or []) | list %}
  {% do sluice._remember('log_columns', names) %}
{% endmacro %}


{% macro _complete_log(present) %}
  {% set log_table, missing = sluice._event_log(), [] %}
  {% if sluice._node_stored_as(log_table) %}
    {% do sluice._refuse(['The ' ~ sluice._node_stored_as(log_table) ~ " has the name of sluice's event log. Give it another "
      ~ 'alias, or set the var sluice_schema to keep the log in another schema.']) %}
  {% endif %}
  {% for name, type in sluice._log_columns().items() if name not in present %}
    {% do missing.append(sluice._quoted_id(name) ~ ' ' ~ type) %}
  {% endfor %}
  {% if present %}
    {% do sluice._add_columns(log_table, missing) %}
    {% do sluice._commit() %}
  {% else %}
    {% do sluice._create_if_missing(log_table, missing) %}
    {% do sluice._note_made(log_table) %}
  {% endif %}
{% endmacro %}
