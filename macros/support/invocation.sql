{# What the running dbt command is doing, and what it has done. #}

{# Whether this command builds models or snapshots. No other command goes through the gate. #}
{% macro _building() %}
  {{ return(execute and flags.WHICH in ['build', 'run', 'snapshot', 'retry']) }}
{% endmacro %}


{# The running model's node if it is being built, or none. dbt also builds the pointer to a model's latest version, which is
   not in the graph. dbt 2.0 gives that the model's id, and an alias of its own. #}
{% macro _model_being_built(kinds=['model']) %}
  {% set node = graph.nodes.get(model.unique_id) if sluice._building() and model and model.resource_type in kinds else none %}
  {{ return(node if node and node.alias == model.alias else none) }}
{% endmacro %}


{# The node whose SQL is being compiled or run, or none. A unit test has no graph. #}
{% macro _running_node() %}
  {{ return(graph.nodes.get(model.unique_id) if execute and model and model.resource_type in ['model', 'snapshot'] else none) }}
{% endmacro %}


{# `dbt retry` has the flags of the command that it repeats, and does not say which nodes it will run. #}
{% macro _retrying() %}
  {{ return(not selected_resources) }}
{% endmacro %}


{# Whether the run reads a part of its input only, which would make its counts misleading. #}
{% macro _trial_run() %}
  {% set sample = invocation_args_dict.get('sample') if dbt_version.startswith('1.') else sluice._option('sample') %}
  {{ return(true if flags.EMPTY or invocation_args_dict.get('empty') or sample else false) }}
{% endmacro %}


{# The value of one of dbt's options, or none. dbt 2.0 shows some only in the command as it was typed, or in the environment. #}
{% macro _option(name) %}
  {% if dbt_version.startswith('1.') %}
    {{ return(invocation_args_dict.get(name)) }}
  {% endif %}
  {% set typed = modules.re.findall(' --' ~ name | replace('_', '-') ~ '[ =](.+?)(?: -|$)', invocation_args_dict.invocation_command) %}
  {{ return(typed[0] if typed else env_var('DBT_ENGINE_' ~ name | upper, '') or env_var('DBT_' ~ name | upper, '') or none) }}
{% endmacro %}


{# The present moment in UTC, as text for `_timestamp`. #}
{% macro _now() %}
  {{ return(modules.datetime.datetime.now(modules.pytz.utc).strftime('%Y-%m-%d %H:%M:%S.%f')) }}
{% endmacro %}


{# The results that dbt hands to `on-run-end`, in a form that is the same on every version of it. Each has the `id` of its node,
   whether that `is_stored` as a model, snapshot or seed, its `status` in lower case, dbt's `message`, and a test's `failures`.
   dbt State's plugin calls a reused model a success, and dbt 2.0 gives `warn` for a success with a warning. #}
{% macro _plain_results(results) %}
  {% set plain = [] %}
  {% for result in results %}
    {% set id, given = result.unique_id or result.node.unique_id, (result.status | string | lower).split('.')[-1] %}
    {% set is_stored = id.startswith(('model.', 'snapshot.', 'seed.')) %}
    {% set is_reused = given == 'success' and (result.message or '').split(' ')[0] in ['NO-OP', 'CLONE'] %}
    {% set status = 'reused' if is_reused else 'success' if given == 'warn' and is_stored else given %}
    {% do plain.append(dict(id=id, is_stored=is_stored, status=status, message=result.message or '', failures=result.failures)) %}
  {% endfor %}
  {{ return(plain) }}
{% endmacro %}
