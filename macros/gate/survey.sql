{# After an incremental write, each rule's test has to look at the whole table. A survey is one query that does this
   for all of them, at the end of the write. It is part of the model, so it must not fail: it takes only the rules
   that no stored value can make throw. The tests of the others look for themselves. #}

{# The survey for the tests that this invocation will run, in the form of `_wanted_counts`, or none. #}
{% macro _wanted_survey(write, rules, stage) %}
  {% set tested = rules | selectattr('test.id', 'in', selected_resources) | rejectattr('shadow') | list %}
  {% if not tested or write.batch_id or write.strategy.keeps_history
    or sluice._runs_other_sql(write.node) or sluice._switch('sluice_rescan') %}
    {{ return(none) }}
  {% endif %}
  {% set stored, unchanged = sluice._by_id(stage.table_columns), [] %}
  {% for column in stage.published if column.id in stored %}
    {% do unchanged.extend([column] if sluice._alike(stored[column.id].type, column.type) else []) %}
  {% endfor %}
  {% set surveyed = [] %}
  {% for test_id, entries in tested | groupby('test.id') if sluice._can_survey(entries, unchanged) %}
    {% do surveyed.extend(entries) %}
  {% endfor %}
  {{ return(sluice._survey_of(surveyed, write.relation) if surveyed else none) }}
{% endmacro %}


{# Whether a survey can take all the `rules` of one test. The table has `columns` in the types that the gate judged. #}
{% macro _can_survey(rules, columns) %}
  {% for rule in rules %}
    {% if rule.kind not in ['row', 'duplicates'] or rule.test.fail_calc or rule.waived %}
      {{ return(false) }}
    {% endif %}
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
        {% do scalars.append(('failed', rule.name, sluice._duplicate_rows_sql(rule, relation))) %}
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
  {{ return({'numbers': scanned + scalars, 'sql': sluice._counts_sql([(rows, scanned)], scalars, 'stored')}) }}
{% endmacro %}


{# A query that counts the rows of a table that break a rule of the kind `duplicates`. #}
{% macro _duplicate_rows_sql(rule, relation) -%}
select sum(copies{{ ' - 1' if rule.keep_first_by }}) as found
from (
  select count(*) as copies
  from {{ relation }}
  where {{ sluice._counts_as_duplicate(rule) }}
  group by {{ rule['keys'] | join(', ') }}
  having count(*) > 1
) as repeated
{%- endmacro %}
