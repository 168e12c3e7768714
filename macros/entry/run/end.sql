{# The package's `on-run-end` hook: logs the models that have no write in the log, clears up after failures, logs the results of tests
   if asked to, sums up the rules in shadow, names the models that are behind, and notices a model whose write never met the gate. No gate
   is still to come, so from here on no drop has one to wait for. #}
{% macro _end_run(given) %}
  {% do sluice._explain_refused_writes(given) if execute and 'constraint' in given | map(attribute='message') | join | lower %}
  {% set models = graph.nodes.values() | selectattr('resource_type', 'in', ['model', 'snapshot']) if sluice._building() else [] %}
  {% do sluice._follow_the_pipeline(sluice._plain_results(given)) if models | selectattr('depends_on.nodes') | list %}
  {% set natives, logs_tests = sluice._building() and sluice._native_materializations(), execute and sluice._logs_tests() %}
  {% if not execute or not (natives or sluice._index().concerned or logs_tests or (sluice._building() and sluice._has_a_log())) %}
    {{ return('') }}
  {% endif %}
  {% do sluice._remember('gated', []) %}
  {% set results = sluice._plain_results(given) %}
  {% set bypassed = sluice._account_for_skipped_natives(results) if natives else [] %}
  {% set ruled = sluice._ruled(results | map(attribute='id') | list) if sluice._building() else [] %}
  {% do bypassed.extend(sluice._account_for_writes(results, ruled)) if ruled %}
  {% do bypassed.extend(sluice._account_for_reused(results)) if sluice._building() and 'reused' in results | map(attribute='status') %}
  {% do sluice._mention_scanned_rows(results) if results | selectattr('failures') | list %}
  {% set others = natives or results | selectattr('is_stored') | rejectattr('id', 'in', ruled) | list %}
  {% do sluice._log_results(results) if logs_tests or others or results | selectattr('status', 'in', ['error', 'skipped']) | list %}
  {% do sluice._refuse(bypassed) %}
  {{ return('') }}
{% endmacro %}


{% macro _follow_the_pipeline(results) %}
  {% if sluice._has_a_log() and not sluice._trial_run() %}
    {% do sluice._follow_released_rows(results) %}
    {% do sluice._log_what_is_passed_on(results) %}
  {% endif %}
{% endmacro %}


{# Returns a problem for each model that went round the gate. #}
{% macro _account_for_writes(results, ruled) %}
  {% set bypassed, shadowed = [], [] %}
  {% for result in results | selectattr('id', 'in', ruled) %}
    {% set node, tickets = graph.nodes[result.id], sluice._tickets_of(result.id).values() | list %}
    {% set written = result.status == 'success' and tickets | selectattr('phase', 'equalto', 'written') | list %}
    {% do bypassed.extend(sluice._account_for_no_write(node, tickets, result)) if not written %}
    {% do shadowed.append(result.id) if sluice._tests_of(node) | selectattr('shadow') | list %}
  {% endfor %}
  {% do sluice._summarize_shadows(shadowed) if shadowed %}
  {{ return(bypassed) }}
{% endmacro %}


{% macro _account_for_no_write(node, tickets, result) %}
  {% set succeeded = result.status == 'success' %}
  {% set unsettled = tickets | rejectattr('phase', 'equalto', 'blocked') | list %}
  {% if succeeded and sluice._plan(node).insists %}
    {{ return([sluice._went_round_the_gate(node)]) }}
  {% elif succeeded %}
    {% do log('sluice: ' ~ sluice._went_round_the_gate(node), info=true) %}
  {% elif not tickets %}
    {% do sluice._drop_spared_table(node) %}
  {% elif unsettled %}
    {% do sluice._keep_spared_table(node) %}
    {% do sluice._settle_failure(node, unsettled, result.message) %}
  {% endif %}
  {{ return([]) }}
{% endmacro %}


{% macro _log_results(results) %}
  {% if not sluice._trial_run() and not sluice._unknown_adapter() %}
    {% set of_tests = sluice._test_events(results) if sluice._logs_tests() else [] %}
    {% set is_logged = (sluice._building() or flags.WHICH == 'seed') and sluice._has_a_log() %}
    {% do sluice._log_events((sluice._ungated_events(results) if is_logged else []) + of_tests) %}
  {% endif %}
{% endmacro %}
