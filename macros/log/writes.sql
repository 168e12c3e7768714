{# The statements that log a write, which are none in a run that is not logged: one `write` row, one `rule` row for
   each rule that has a verdict, and a `shadow` row if some of those are in shadow. #}
{% macro _log_write_sql(write, outcome, counts, verdicts) %}
  {% set rules = verdicts | map(attribute='rule') | list %}
  {% set has_modes = write.replay or write.behind or write.batch_id or var('sluice_override', none) %}
  {% set common = {
    'invocation_id': write.invocation, 'dataset': write.node.name, 'node_id': write.node.unique_id, 'repeated_records': counts.repeated,
    'batch_id': write.batch_id, 'outcome': outcome, 'write_mode': write.mode, 'location': sluice._location(write.node),
    'run_mode': sluice._run_mode(write, rules, of_the_write=true) if has_modes or rules | selectattr('shadow') | list else none,
  } %}
  {% set events = [dict(
    common, event_type='write', input_records=counts.input, output_records=counts.input - counts.dropped if outcome == 'written' else 0,
    dropped_records=counts.dropped, repeated_bad_records=counts.repeated_dropped, quarantined_records=counts.quarantined,
    warned_records=counts.warned, released_records=counts.released, corrected_records=counts.corrected, accepted_records=counts.accepted,
    discarded_records=counts.discarded, held_again_records=counts.held_again, held_records=counts.held, time_zone=write.zone,
    stored_as=tojson(sluice._place_of(write.node)), run_columns=sluice._recall('run_columns:' ~ write.node.unique_id)
  )] %}
  {% for rule, verdict in zip(rules, verdicts) %}
    {% do events.append(dict(
      common, event_type='rule', name=rule.name, condition=rule.condition, predicate_hash=rule.hash,
      action=rule.declared if rule.shadow else rule.action, run_mode=common.run_mode and sluice._run_mode(write, [rule]),
      passed_records=verdict.passed, failed_records=verdict.failed, accepted_records=verdict.waived, status=verdict.status,
      test_id=rule.test.id, test_failures=verdict.test_failures, blocks_at=rule.blocks_if.text if rule.blocks_if else none,
      message=[verdict.message, rule.test.message] | select | join(' ') or none, repeated_bad_records=verdict.repeated
    )) %}
  {% endfor %}
  {% do events.append(dict(common, **sluice._shadow_event(counts, verdicts))) if 'shadow' in (common.run_mode or '') %}
  {% set records = sluice._records_of(verdicts) if outcome != 'failed' and verdicts | selectattr('records') | list else [] %}
  {% set logging = sluice._beside_the_write_sql(write, sluice._event_log(), sluice._append_events_sql(write.stamp, events)) %}
  {{ return([] if write.trial else records + logging) }}
{% endmacro %}


{% macro _run_mode(write, rules, of_the_write=false) %}
  {% set overridden = rules | selectattr('overridden') | list or (of_the_write and '' in sluice._override().rules) %}
  {% set retry, shadow = write.batch_id and sluice._retrying(), rules | selectattr('shadow') | list %}
  {% set modes = ['override' if overridden, 'replay' if write.replay, 'retry' if retry, 'shadow' if shadow] %}
  {{ return((['behind' if write.behind] + modes) | select | join(',') or none) }}
{% endmacro %}


{# What the `write` row would say if the rules in shadow were enforced. #}
{% macro _shadow_event(counts, verdicts) %}
  {% set blocked = verdicts | selectattr('status', 'equalto', 'error') | list %}
  {% set dropped = counts.get('would_drop', counts.dropped) %}
  {{ return({
    'event_type': 'shadow', 'outcome': 'blocked' if blocked else 'written',
    'input_records': counts.input, 'output_records': 0 if blocked else counts.input - dropped,
    'dropped_records': dropped, 'quarantined_records': counts.get('would_quarantine', counts.quarantined),
  }) }}
{% endmacro %}


{# The ids of the batches whose writes this invocation has logged for a model. A write that is no batch gives none. #}
{% macro _logged_batches(node) %}
  {% if sluice._trial_run() %}
    {{ return([]) }}
  {% endif %}
  {% set sql %}
    select batch_id from {{ sluice._event_log() }}
    where invocation_id = {{ sluice._literal(invocation_id) }} and node_id = {{ sluice._literal(node.unique_id) }} and event_type = 'write'
  {% endset %}
  {{ return(sluice._fetch(sql) | map(attribute='batch_id') | list) }}
{% endmacro %}


{# The time zone of the model's latest write, or none if that ran no pre-hook or header. #}
{% macro _logged_zone(node) %}
  {% set events = sluice._logged_events() %}
  {% set sql %}
    select time_zone from {{ events }} as events
    where {{ sluice._events_of(node) }} and event_type = 'write' and outcome = 'written'
    order by event_time desc
    limit 1
  {% endset %}
  {% set found = sluice._fetch(sql) if events else [] %}
  {{ return(found[0].time_zone if found else none) }}
{% endmacro %}


{# The statements that store what rules with a `measure` have measured. #}
{% macro _records_of(verdicts) %}
  {% set records = [] %}
  {% for verdict in verdicts %}
    {% do records.extend(verdict.records or []) %}
  {% endfor %}
  {{ return(records) }}
{% endmacro %}
