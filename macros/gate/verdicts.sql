{# From counts to each rule's status, for a write or for the rows that a table has. #}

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
    {% else %}
      {% set failed = counts.failed[rule.name] %}
      {% set failures = counts.calculated.get(rule.name, failed) %}
      {% set judged = counts.judged.get(rule.test.id, counts.input) %}
      {% do verdicts.append({
        'rule': rule,
        'status': sluice._status(rule, failures, judged),
        'judged': judged,
        'failed': failed,
        'passed': counts.input - failed,
        'waived': counts.waived.get(rule.name, 0),
        'failures': failures,
        'test_failures': counts.failures.get(rule.test.id, failures),
      }) %}
    {% endif %}
  {% endfor %}
  {{ return(verdicts) }}
{% endmacro %}


{% macro _whole_table_verdict(write, rule, counts, relation) %}
  {% do sluice._note_judging(write, [rule], none) %}
  {% set verdict = sluice._own_verdict(write, rule, counts, relation) if sluice._measured_by(rule.test)
    else sluice._test_verdict(rule, relation) %}
  {% do sluice._note_judging(write, [], none) %}
  {{ return(dict(verdict, rule=rule, passed=none, waived=none, test_failures=verdict.failures)) }}
{% endmacro %}


{% macro _test_verdict(rule, relation) %}
  {% set found = sluice._run_test(rule.test, sluice._test_query(rule, relation), relation) %}
  {{ return(dict(found, failed=found.failures, status=sluice._status(rule, found.failures, found.judged))) }}
{% endmacro %}


{# Runs a test's own `query`, as dbt would. Returns its `failures`, and if it has a percentage, the rows `judged`. #}
{% macro _run_test(test, query, relation) %}
  {% set sql -%}
select *
from (
  select {{ test.fail_calc or 'count(*)' }} as failures
  from (
{{ query }}
  ) as failing
) as measured
  {%- if test.warn_if.percent or test.error_if.percent %}
cross join (
  select count(*) as judged from {{ relation }} where {{ sluice._bare_sql(test.where or 'true') }}
) as judged
  {%- endif %}
  {%- endset %}
  {% set row = (sluice._fetch(sql) + [{}])[0] %}
  {{ return({'failures': row.failures or 0, 'judged': row.get('judged')}) }}
{% endmacro %}


{# For a rule with a `measure`. A finding that blocks is told by the error. #}
{% macro _own_verdict(write, rule, counts, relation) %}
  {% set entry = sluice._measured_by(rule.test) %}
  {% set finding = sluice._finding(entry, rule, dict(write, counts=counts), relation) %}
  {% set status = 'error' if rule.blocks_if and finding.failures >= entry.errors_from else 'warn' if finding.failures else 'pass' %}
  {% if status != 'error' or write.mode == 'scan' %}
    {% do sluice._tell(write.node, rule.name, finding) %}
  {% endif %}
  {{ return({
    'failed': 1 if finding.failures else 0, 'failures': finding.failures, 'status': status, 'message': finding.message,
    'records': finding.get('records', []), 'recorded_in': finding.get('recorded_in'),
  }) }}
{% endmacro %}
