{# After an incremental write, each rule's test has to look at the whole table. A survey is one query that does this
   for all of them, at the end of the write. It is part of the model, so it must not fail: it takes only the rules
   that no stored value can make throw. The tests of the others look for themselves. #}

{# The survey for the rules that are `tested` in this invocation, or none. It has its `sql`, and the rules by test. #}
{% macro _wanted_survey(write, tested, stage) %}
  {% if write.batch_id or write.strategy.keeps_history or sluice._runs_other_sql(write.node) %}
    {{ return(none) }}
  {% endif %}
  {% set unchanged = stage.published if stage.table_columns == stage.published else sluice._unconverted_columns(stage) %}
  {% set names, surveyed, waived = unchanged | map(attribute='name') | map('lower') | list, [], (stage.standing or {}).waived or {} %}
  {% for test_id, rules in tested | groupby('test.id') %}
    {% set test = rules[0].test %}
    {% set only_looks = test.type in ['dbt.not_null', 'dbt.unique'] and rules[0].column in names and not test.scope %}
    {% set counts_rows = test.kind in ['row', 'duplicates'] and not test.fail_calc
      and not rules | selectattr('name', 'in', waived) | list %}
    {% do surveyed.append(rules | list) if counts_rows and (only_looks or sluice._none_may_throw(rules, unchanged)) %}
  {% endfor %}
  {{ return(sluice._survey_of(write, surveyed) if surveyed else none) }}
{% endmacro %}


{# The columns that the table has in the types that the gate judged. #}
{% macro _unconverted_columns(stage) %}
  {% set stored, unchanged = sluice._by_id(stage.table_columns), [] %}
  {% for column in stage.published if column.id in stored and sluice._alike(stored[column.id].type, column.type) %}
    {% do unchanged.append(column) %}
  {% endfor %}
  {{ return(unchanged) }}
{% endmacro %}


{# It is the gate's own count, on the table. A test with several rules also has the rows counted that break any, and one with
   a percentage those in its scope. Unless there is such a test, the scan reads only the rows that break a rule. #}
{% macro _survey_of(write, surveyed) %}
  {% set counted = [] %}
  {% for rules in surveyed %}
    {% set test = rules[0].test %}
    {% set any_broken = rules | map(attribute='violation') | join(' or ') if rules | length > 1 else none %}
    {% set in_scope = 'coalesce((' ~ (test.scope or 'true') ~ '), false)' if test.warn_if.percent or test.error_if.percent else none %}
    {% do counted.extend(rules) %}
    {% do counted.append({'kind': 'row', 'test': test, 'total': 'failures', 'violation': any_broken}) if any_broken %}
    {% do counted.append({'kind': 'row', 'test': test, 'total': 'judged', 'violation': in_scope}) if in_scope %}
  {% endfor %}
  {% set filters = [] %}
  {% for rule in counted if rule.kind == 'row' %}
    {% do filters.append(rule.filter or rule.violation) %}
  {% endfor %}
  {% set scanned = '(select * from ' ~ write.relation ~ '\n  where ' ~ (filters | join('\n    or ') or 'false') ~ ')' %}
  {% set source = {'rows': write.relation, 'scanned': scanned, 'name': '_sluice_stored', 'stored': true} %}
  {{ return({'counted': counted, 'sql': sluice._count_sql(write, counted, source, none, none)}) }}
{% endmacro %}


{# From the survey's `row`, for each test: the rows that have `failed` by rule, its `failures`, and the rows `judged`. The
   total of a test with several rules comes after them. #}
{% macro _surveyed(survey, row) %}
  {% set found = {} %}
  {% for rule, number in sluice._numbers_of(survey.counted, row) %}
    {% set own = found.get(rule.test.id) or {'failed': {}, 'judged': none} %}
    {% do own.failed.update({rule.name: number}) if not rule.total %}
    {% do own.update({rule.total or 'failures': number}) %}
    {% do found.update({rule.test.id: own}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
