{# The package's `on-run-end` hook: logs the writes that failed or never began, clears up after them, logs the results of tests if
   asked to, sums up the rules in shadow, and notices a model whose write never met the gate. #}
{% macro _end_run(given) %}
  {% set results = sluice._plain_results(given) if execute else [] %}
  {% set bypassed = [] %}
  {% if sluice._building() and sluice._native_materializations() %}
    {% do bypassed.extend(sluice._account_for_skipped_natives(results)) %}
  {% endif %}
  {% set ran = results | map(attribute='id') | list if sluice._building() else [] %}
  {% set ruled = sluice._ruled(ran) if ran else [] %}
  {% if ruled %}
    {% do bypassed.extend(sluice._account_for_writes(results, ruled)) %}
  {% endif %}
  {% if ruled and (sluice._index().shadows or sluice._override().every == 'shadow') %}
    {% do sluice._summarize_shadows(ruled) %}
  {% endif %}
  {% if execute and (ruled or sluice._logs_tests()) and not sluice._trial_run() and not sluice._no_dialect() %}
    {% set unbuilt = sluice._unbuilt_events(results) if ran else [] %}
    {% do sluice._log_events(unbuilt + (sluice._test_events(results) if sluice._logs_tests() else [])) %}
  {% endif %}
  {% do sluice._refuse(bypassed) %}
  {{ return('') }}
{% endmacro %}


{# Returns a problem for each model that went round the gate. #}
{% macro _account_for_writes(results, ruled) %}
  {% set bypassed = [] %}
  {# No gate is still to come, so no later drop has one to wait for. #}
  {% do sluice._remember('before', {}) %}
  {% for result in results if result.id in ruled %}
    {% set node = graph.nodes[result.id] %}
    {% set tickets = sluice._tickets_of(node.unique_id).values() | list %}
    {% set unsettled = tickets | rejectattr('phase', 'equalto', 'blocked') | list %}
    {% if result.status.endswith('success') and 'partial' not in result.status %}
      {% set missed = not tickets | selectattr('phase', 'equalto', 'written') | list %}
      {% if missed and sluice._insists_on_the_gate(node) %}
        {% do bypassed.append(sluice._went_round_the_gate(node)) %}
      {% elif missed %}
        {% do log('sluice: ' ~ sluice._went_round_the_gate(node), info=true) %}
      {% endif %}
    {% elif not tickets %}
      {% do sluice._drop_spared_table(node) %}
    {% elif unsettled %}
      {% do sluice._keep_spared_table(node) %}
      {% do sluice._settle_failure(node, unsettled, result.message) %}
    {% endif %}
  {% endfor %}
  {{ return(bypassed) }}
{% endmacro %}
