{# After an incremental write, each rule's test has to look at the whole table. A survey is one query that does this
   for all of them, at the end of the write. It is part of the model, so it must not fail: it takes only the rules
   that no stored value can make throw. The tests of the others look for themselves. #}

{# The survey for the rules that are `tested` in this invocation, in the form of `_wanted_counts`, or none. #}
{% macro _wanted_survey(write, tested, stage) %}
  {% if write.batch_id or write.strategy.keeps_history or sluice._runs_other_sql(write.node) %}
    {{ return(none) }}
  {% endif %}
  {% set stored, unchanged = sluice._by_id(stage.table_columns), [] %}
  {% for column in stage.published if column.id in stored %}
    {% do unchanged.append(column) if stored[column.id].type == column.type or sluice._alike(stored[column.id].type, column.type) %}
  {% endfor %}
  {% set names, surveyed = unchanged | map(attribute='name') | map('lower') | list, [] %}
  {% for test_id, rules in tested | groupby('test.id') %}
    {% set test = rules[0].test %}
    {% set only_looks = test.type in ['dbt.not_null', 'dbt.unique'] and rules[0].column in names and not test.scope %}
    {% set counts_rows = test.kind in ['row', 'duplicates'] and not test.fail_calc and not rules | selectattr('waived') | list %}
    {% do surveyed.extend(rules) if counts_rows and (only_looks or sluice._cannot_throw(rules, unchanged)) %}
  {% endfor %}
  {{ return(sluice._survey_of(surveyed, write.relation) if surveyed else none) }}
{% endmacro %}


{# Whether no value in `columns` can make one of `rules` throw. #}
{% macro _cannot_throw(rules, columns) %}
  {% for rule in rules %}
    {% set condition = rule.violation if rule.kind == 'row'
      else sluice._counts_as_duplicate(rule) ~ ' and ' ~ rule['keys'] | join(' is null and ') ~ ' is null' %}
    {% if not sluice._only_compares(condition, columns) %}
      {{ return(false) }}
    {% endif %}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}


{# The rules on single rows share one scan. Unless a percentage needs all rows, it reads only those that break one. #}
{% macro _survey_of(rules, relation) %}
  {% set scanned, scalars, filters = [('input', none, 'true')], [], [] %}
  {% for test_id, entries in rules | groupby('test.id') %}
    {% for rule in entries %}
      {% if rule.kind == 'row' %}
        {% do scanned.append(('failed', rule.name, rule.violation)) %}
        {% do filters.append(rule.filter or rule.violation) %}
      {% else %}
        {% do scalars.append(('failed', rule.name, sluice._duplicate_rows_sql(rule, relation, 'found'))) %}
      {% endif %}
    {% endfor %}
    {% if entries | length > 1 %}
      {% do scanned.append(('failures', test_id, entries | map(attribute='violation') | join(' or '))) %}
    {% endif %}
    {% if entries[0].warn_if.percent or entries[0].test.error_if.percent %}
      {% do scanned.append(('judged', test_id, entries[0].scope or 'true')) %}
    {% endif %}
  {% endfor %}
  {% set filter = 'true' if scanned | selectattr(0, 'equalto', 'judged') | list else filters | join('\n    or ') or 'false' %}
  {% set rows = '(select * from ' ~ relation ~ '\n  where ' ~ filter ~ ')' %}
  {{ return({'numbers': scanned + scalars, 'sql': sluice._counts_sql([(rows, scanned)], scalars, '_sluice_stored')}) }}
{% endmacro %}
