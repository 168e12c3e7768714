{# What kind of dbt command is running, and when. #}

{# Whether this command builds models or snapshots. No other command goes through the gate. #}
{% macro _building() %}
  {{ return(execute and flags.WHICH in ['build', 'run', 'snapshot', 'retry']) }}
{% endmacro %}


{# `dbt retry` has the flags of the command that it repeats, and does not say which nodes it will run. #}
{% macro _retrying() %}
  {{ return(not selected_resources) }}
{% endmacro %}


{# Whether the run reads a part of its input only, which would make its counts misleading. #}
{% macro _trial_run() %}
  {{ return(true if flags.EMPTY or invocation_args_dict.get('empty') or invocation_args_dict.get('sample') else false) }}
{% endmacro %}


{# The present moment in UTC, as text for `_timestamp`. #}
{% macro _now() %}
  {{ return(modules.datetime.datetime.now(modules.pytz.utc).strftime('%Y-%m-%d %H:%M:%S.%f')) }}
{% endmacro %}
