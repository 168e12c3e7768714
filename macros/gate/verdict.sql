{# Step 3. Gives each rule its verdict, and blocks the write if one is an error. #}
{% macro _verdict(write, rules, stage, judgement, call) %}
  {% do sluice._issue_ticket(write, 'judging', judgement.counts) %}
  {% set on_the_whole = rules | selectattr('kind', 'equalto', 'table') | list %}
  {% set verdicts = sluice._verdicts_on_passing_rows(write, rules, stage, judgement) if on_the_whole
    else sluice._verdicts(write, rules, judgement.counts, none) %}
  {% set blocking = verdicts | selectattr('status', 'equalto', 'error') | rejectattr('rule.shadow') | list %}
  {% do sluice._block(write, stage, judgement, verdicts, call) if blocking %}
  {% do sluice._warn_of_withheld_rows(write, judgement.counts, verdicts) if judgement.counts.dropped %}
  {{ return(verdicts) }}
{% endmacro %}


{# A verdict has:
     rule, status     `pass`, `warn` or `error`. For a rule in shadow, what it would be
     judged           the rows of which a percentage is taken
     failed, passed   how many rows break the rule, and how many do not
     waived           how many written rows a person has accepted despite it
     failures         what its thresholds compared
     test_failures    what its test reports
     message, records, recorded_in    for a rule with a `measure`
   A rule that judges the rows together runs on `relation`. #}
{% macro _verdicts(write, rules, counts, relation) %}
  {% set verdicts = [] %}
  {% for rule in rules %}
    {% if rule.kind == 'table' %}
      {% do verdicts.append(sluice._whole_table_verdict(write, rule, counts, relation)) %}
    {% elif rule.name in counts.failed %}
      {% do verdicts.append(sluice._counted_verdict(rule, counts)) %}
    {% else %}
      {% do verdicts.append({
        'rule': rule, 'status': 'pass', 'judged': counts.input, 'passed': counts.input,
        'failed': 0, 'waived': 0, 'failures': 0, 'test_failures': 0,
      }) %}
    {% endif %}
  {% endfor %}
  {{ return(verdicts) }}
{% endmacro %}


{% macro _counted_verdict(rule, counts) %}
  {% set failed = counts.failed[rule.name] %}
  {% set failures = counts.calculated.get(rule.name, failed) %}
  {% set judged = counts.judged.get(rule.test.id, counts.input) %}
  {{ return({
    'rule': rule,
    'status': sluice._status(rule, failures, judged),
    'judged': judged,
    'passed': counts.input - failed,
    'failed': failed,
    'waived': counts.waived.get(rule.name, 0),
    'failures': failures,
    'test_failures': counts.failures.get(rule.test.id, failures),
  }) }}
{% endmacro %}
