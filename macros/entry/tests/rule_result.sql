{# A rule's test reports the worse of two things: the gate's verdict on the last write, which knows of the withheld
   rows, and what is in the table. It spares itself the second only where that cannot differ. #}
{% macro _rule_result(test, node) %}
  {% set written = sluice._verdicts_of_this_run(test, node) %}
  {% set rules = sluice._rules_for_test(test, node, written) %}
  {% set at_the_gate = sluice._gate_verdicts(test, node, rules, written) %}
  {% if not at_the_gate %}
    {{ return(sluice._result_of(sluice._scan_alone(rules, node))) }}
  {% endif %}
  {% set result = sluice._result_of(at_the_gate) %}
  {% if sluice._measured_by(test).get('needs_log') or sluice._vouches_for_the_table(node, written) %}
    {{ return(result) }}
  {% endif %}
  {% set stored = sluice._result_of(sluice._scan_after_the_gate(rules, node, at_the_gate)) %}
  {{ return(result if result.status == sluice._worst([result.status, stored.status]) else stored) }}
{% endmacro %}


{# The one list of cases in which the gate's verdicts are known to hold for the table:
     - this run built the table whole, and not batch by batch, so it has the judged rows that passed and no others;
     - no contract converted them, and no hook or header has changed them or the session that judged them;
     - whether a row breaks the rule depends on nothing that may have changed since, such as another table;
     - no threshold let a bad row pass, since it could count differently among the rows that are left. #}
{% macro _vouches_for_the_table(node, written) %}
  {% set runs_other_sql = sluice._other_hooks(node, 'pre') or sluice._other_hooks(node, 'post') or node.config.get('sql_header') %}
  {% if not written or node.config.contract.enforced or runs_other_sql %}
    {{ return(false) }}
  {% endif %}
  {% for verdict in written %}
    {% set rule = verdict.rule %}
    {% set whole = verdict.mode in ['full', 'refresh'] and not verdict.batch_id %}
    {% set settled = rule.kind in ['row', 'duplicates'] and not sluice._beyond_the_row(sluice._sql_of([rule])) %}
    {% set counted_plainly = not verdict.failed or (rule.warn_if.default and not rule.test.fail_calc) %}
    {% if not (whole and settled and counted_plainly) %}
      {{ return(false) }}
    {% endif %}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}


{# The verdicts on a test's rules from the writes of this invocation, each with its write's `mode` and `batch_id`. #}
{% macro _verdicts_of_this_run(test, node) %}
  {% set verdicts = [] %}
  {% for ticket in sluice._tickets_of(node.unique_id).values() if ticket.phase == 'written' %}
    {% for verdict in ticket.verdicts if verdict.rule.test.id == test.id %}
      {% do verdicts.append(dict(verdict, mode=ticket.write.mode, batch_id=ticket.write.batch_id)) %}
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
  {% do sluice._refuse(found.problems) %}
  {{ return(found.rules) }}
{% endmacro %}


{# The verdicts of the last write, from this invocation or from the log, or none that count. A verdict that ages holds
   only in its own invocation, and a batch's says nothing of the whole table. #}
{% macro _gate_verdicts(test, node, rules, written) %}
  {% if sluice._switch('sluice_rescan') or sluice._is_native(node) %}
    {{ return([]) }}
  {% elif sluice._measured_by(test).get('ages') %}
    {{ return(written | rejectattr('batch_id') | list) }}
  {% endif %}
  {{ return(written or sluice._logged_verdicts(rules, node)) }}
{% endmacro %}


{# The log's verdicts on these rules, or none at all if one of them has changed since. #}
{% macro _logged_verdicts(rules, node) %}
  {% set logged, verdicts = sluice._latest_rule_events(node), [] %}
  {% for rule in rules %}
    {% set events = logged | selectattr('name', 'equalto', rule.name) | list %}
    {% set same_action = events and (events[0].action == rule.action or 'override' in (events[0].run_mode or '')) %}
    {% if not same_action or events[0].predicate_hash != rule.hash %}
      {{ return([]) }}
    {% endif %}
    {% for event in events %}
      {% do verdicts.append(dict(event, rule=rule, failed=event.failed_records, test_failures=event.test_failures or event.failed_records)) %}
      {% do sluice._tell(node, rule.name, {'message': event.message, 'failures': event.failed_records}) %}
    {% endfor %}
  {% endfor %}
  {{ return(verdicts) }}
{% endmacro %}


{# The failures of batches add up. Within a batch, every rule of a test has that test's number. #}
{% macro _result_of(verdicts) %}
  {% set by_batch = {} %}
  {% for verdict in verdicts %}
    {% set batch = verdict.get('batch_id') or '' %}
    {% do by_batch.update({batch: [verdict.test_failures, by_batch.get(batch, verdict.test_failures)] | max}) %}
  {% endfor %}
  {{ return({'failures': by_batch.values() | sum, 'status': sluice._worst(verdicts | map(attribute='status') | list)}) }}
{% endmacro %}
