{# A rule's test reports the worse of two things: the gate's verdict on the last write, which knows of the withheld
   rows, and what is in the table. This is for the tests that `_note_known_results` could not answer. It gives a result, or
   the `sql` for one. It is none for a rule from a default that the gate has not judged, which is then the ordinary test. #}
{% macro _rule_result(test, node) %}
  {% set written = sluice._verdicts_of_this_run(test, node) %}
  {% set rules = sluice._rules_for_test(test, node, written) %}
  {% set at_the_gate = sluice._gate_verdicts(test, node, rules, written) %}
  {% set stored, blocking = rules | rejectattr('gate_only') | list, [] if written else sluice._blocking_verdicts(rules, node) %}
  {% if blocking %}
    {% do sluice._say(node.name, blocking[0].name, "it blocked the model's latest write, so the table is stale. Build the model again.") %}
    {{ return(dict(sluice._result_of(blocking), failures=[sluice._result_of(blocking).failures, 1] | max)) }}
  {% elif not at_the_gate and test.defaulted and stored | length == rules | length %}
    {{ return(none) }}
  {% elif not at_the_gate %}
    {% set scanned = sluice._scan_alone(stored, node) if stored else [] %}
    {{ return(sluice._result_of(scanned + sluice._last_word_on(rules | selectattr('gate_only') | list, node))) }}
  {% elif not stored or test.measure.get('needs_log') or test.measure.get('looks_upstream') %}
    {{ return(sluice._result_of(at_the_gate)) }}
  {% elif sluice._is_a_plain_count(rules, node, at_the_gate) %}
    {{ return({'sql': sluice._stored_count_sql(rules[0], node)}) }}
  {% endif %}
  {{ return(sluice._worse_result(node, at_the_gate, sluice._stored_verdicts(stored, node))) }}
{% endmacro %}


{# The log's verdicts on those of `rules` that blocked the model's latest write, unless this run has written it since. #}
{% macro _blocking_verdicts(rules, node) %}
  {% set verdicts = [] %}
  {% set asks = not (sluice._tickets_of(node.unique_id) or sluice._switch('sluice_rescan') or sluice._is_native(node)) %}
  {% for rule in (rules if asks else []) if not (rule.shadow or rule.overridden) %}
    {% for event in sluice._latest_rule_events(node, 'blocked').get(rule.name, []) if sluice._is_verdict_on(event, rule) %}
      {% do verdicts.append(dict(event, test_failures=event.test_failures or event.failed_records)) %}
    {% endfor %}
  {% endfor %}
  {{ return(verdicts) }}
{% endmacro %}


{# The log's verdicts on rules that the table cannot tell of. Without those they must not pass. #}
{% macro _last_word_on(rules, node) %}
  {% set verdicts = sluice._logged_verdicts(rules, node) if rules else [] %}
  {% for rule in (rules if not verdicts else []) %}
    {% do sluice._say(node.name, rule.name,
      'only the gate can judge it, and the log has no verdict on the rule as it now is. Build the model.') %}
    {% do verdicts.append({'status': 'warn', 'test_failures': 0}) %}
  {% endfor %}
  {{ return(verdicts) }}
{% endmacro %}


{# The verdicts on a test's rules from the writes of this invocation, each with its write's `batch_id`. #}
{% macro _verdicts_of_this_run(test, node) %}
  {% set verdicts = [] %}
  {% for ticket in sluice._tickets_of(node.unique_id).values() if ticket.phase == 'written' %}
    {% for verdict in ticket.verdicts if verdict.rule.test.id == test.id %}
      {% do verdicts.append(dict(verdict, batch_id=ticket.write.batch_id)) %}
    {% endfor %}
  {% endfor %}
  {{ return(verdicts) }}
{% endmacro %}


{# The gate has made the rules already, unless they read another node, which this test may resolve differently. #}
{% macro _rules_for_test(test, node, written) %}
  {% if written and not test.parents %}
    {{ return(written | map(attribute='rule') | unique(case_sensitive=true, attribute='name') | list) }}
  {% endif %}
  {% set found = sluice._rules_from([test], node) %}
  {% do sluice._refuse([] if test.defaulted else found.problems) %}
  {{ return([] if found.problems else found.rules) }}
{% endmacro %}


{# The verdicts of the last write, from this invocation or from the log, or none that count. A verdict that ages holds
   only in its own invocation, and a batch's says nothing of the whole table. #}
{% macro _gate_verdicts(test, node, rules, written) %}
  {% if sluice._switch('sluice_rescan') or sluice._is_native(node) %}
    {{ return([]) }}
  {% elif test.measure.get('ages') %}
    {{ return(written | rejectattr('batch_id') | list) }}
  {% endif %}
  {% set lacks_batches = written and written[0].batch_id and sluice._retrying() %}
  {{ return(sluice._logged_verdicts(rules, node) or written if lacks_batches or not written else written) }}
{% endmacro %}


{# The log's verdicts on these rules, or none at all if one of them has changed since. #}
{% macro _logged_verdicts(rules, node) %}
  {% set logged, verdicts = sluice._latest_rule_events(node), [] %}
  {% for rule in rules %}
    {% set events = logged.get(rule.name) %}
    {% if not events or not sluice._is_verdict_on(events[0], rule) %}
      {{ return([]) }}
    {% endif %}
    {% for event in events %}
      {% set failed = event.failed_records %}
      {% set judged = failed + (event.passed_records or 0) %}
      {% do verdicts.append(dict(event, rule=rule, failed=failed, judged=judged, test_failures=event.test_failures or failed)) %}
      {% do sluice._tell_of_logged_verdict(node, rule, event) if failed or event.message %}
    {% endfor %}
  {% endfor %}
  {{ return(verdicts) }}
{% endmacro %}


{# Whether a logged event is of the rule as it now is. What a rule found in shadow says nothing of what it withheld. #}
{% macro _is_verdict_on(event, rule) %}
  {% set modes = event.run_mode or '' %}
  {% set same_action = event.action == (rule.declared if rule.shadow else rule.action) or 'override' in modes %}
  {{ return(same_action and ('shadow' in modes) == rule.shadow and event.predicate_hash == rule.hash) }}
{% endmacro %}


{# The failures of batches add up. Within a batch, every rule of a test has that test's number. #}
{% macro _result_of(verdicts) %}
  {% set by_batch = {} %}
  {% for verdict in verdicts %}
    {% set batch = verdict.get('batch_id') or '' %}
    {% do by_batch.update({batch: [verdict.test_failures, by_batch.get(batch, verdict.test_failures)] | max}) %}
  {% endfor %}
  {{ return({
    'failures': by_batch.values() | sum,
    'judged': verdicts[0].get('judged'),
    'status': sluice._worst(verdicts | map(attribute='status') | list),
  }) }}
{% endmacro %}


{% macro _tell_of_logged_verdict(node, rule, event) %}
  {% set count = 'the last write had ' ~ sluice._amount(event.failed_records, 'bad row') ~ '.' if rule.name != rule.test.name else none %}
  {% do sluice._tell(node, rule.name, {'message': [count, event.message] | select | join(' '), 'failures': event.failed_records}) %}
{% endmacro %}


{# For the start of a run that tests these nodes and does not build them. The hook's transaction would last the whole run. #}
{% macro _prepare_tests_of(nodes) %}
  {% if not sluice._switch('sluice_rescan') %}
    {% do sluice._read_latest_writes(nodes) %}
    {% do sluice._commit() %}
  {% endif %}
{% endmacro %}
