{% macro _accept(model=none, where=none, reason=none, rules=none, until=none, dry_run=false) %}
  {% set node = sluice._model_named(model) %}
  {% set named = sluice._rules_named(node, rules) %}
  {% set end = sluice._moment(until) if sluice._given_text(until) else none %}
  {% set bad_end = '`until` is ' ~ tojson(until | string) ~ '. Write a date or a time, such as 2027-03-01 or 2027-03-01T06:00.' %}
  {% set problems = named.problems + [bad_end if sluice._given_text(until) and end is none else none] %}
  {% set operation = sluice._open_decision(node, where, reason, dry_run, problems) %}
  {% set duplicates = sluice._waived_duplicates(operation, named.names) %}
  {% set constraints = sluice._table_constraints(operation, operation.columns) %}
  {% set refused = sluice._constraint_problems(operation, constraints, sluice._chosen_as_corrected(operation), operation.columns) %}
  {% do sluice._refuse_for(node, refused + sluice._merge_key_problems(operation, duplicates)) %}

  {% set lasting = {} if end is none else {'_sluice_until': sluice._timestamp(sluice._utc_text(end))} %}
  {% set waives = sluice._array_of_texts(named.names) if named.names else '_sluice_rules' %}
  {% set rows = sluice._record_decision(operation, 'accept', dict(lasting, _sluice_waives=waives)) %}
  {% for rule in (duplicates if not operation.dry_run else []) %}
    {% do sluice._waive_stored_twins(operation, rule, lasting) %}
  {% endfor %}
  {{ return(sluice._close_decision(operation, 'accepted', rows, [
    'The waiver has no effect, because `until` has passed.' if end is not none and end <= sluice._clock()
      else sluice._when_it_takes_effect(node),
    sluice._note_on_other_rules(operation, named.names) if named.names else none,
  ])) }}
{% endmacro %}


{# The `names` of the rules that `given` means, and the `problems`. A test's name stands for all its rules. #}
{% macro _rules_named(node, given) %}
  {% set rules = sluice._deciding_rules(node) %}
  {% set names, problems = [], [] %}
  {% for typed in sluice._as_list(given) | map('string') | map('trim') | select %}
    {% set found = sluice._rules_called(node, rules, typed) %}
    {% for part in ([] if found else typed.split(',') | map('trim') | select) %}
      {% set own = sluice._rules_called(node, rules, part) %}
      {% do found.extend(own) %}
      {% do problems.append(none if own else 'it has no rule on single rows named ' ~ tojson(part) ~ '. Those that it has are '
        ~ rules[:50] | map(attribute='name') | join(', ') ~ '.') %}
    {% endfor %}
    {% do names.extend(found) %}
  {% endfor %}
  {{ return({'names': names | unique(case_sensitive=true) | list, 'problems': problems}) }}
{% endmacro %}


{% macro _rules_called(node, rules, name) %}
  {% set names = [] %}
  {% for rule in rules if name | lower in sluice._names_for(rule.name, rule.test, node) %}
    {% do names.append(rule.name) %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}


{% macro _note_on_other_rules(operation, waived) %}
  {% set others = sluice._withholding(operation.rules) | rejectattr('name', 'in', waived) | list %}
  {% set rows = sluice._count_rows(sluice._chosen_breaking(operation, others)) %}
  {{ return('Another rule withheld ' ~ sluice._figure(rows) ~ ' of them too, and this waiver does not cover it.' if rows else none) }}
{% endmacro %}


{# The chosen rows that were held for one of `rules`, to put after `from`. #}
{% macro _chosen_breaking(operation, rules) %}
  {{ return('(select * from (\n' ~ operation.chosen ~ '\n) as _sluice_held where ' ~ sluice._breaks_any(rules, '_sluice_rules') ~ ')') }}
{% endmacro %}


{# The chosen rows with the corrections that they have, to put after `from`. #}
{% macro _chosen_as_corrected(operation) %}
  {% set chosen = '(\n' ~ operation.chosen ~ '\n)' %}
  {% set standing = sluice._standing_decisions(operation.node, operation.decisions, []) %}
  {{ return('(\n' ~ sluice._decided_sql(standing, chosen, operation.columns, {}) ~ '\n)' if standing else chosen) }}
{% endmacro %}


{# The rules on duplicates that a chosen row breaks, and that the waiver covers. With no `names` it covers all. #}
{% macro _waived_duplicates(operation, names) %}
  {% set rules = [] %}
  {% for rule in operation.rules if rule.kind == 'duplicates' and (not names or rule.name in names) %}
    {% do rules.extend([rule] if sluice._count_rows(sluice._chosen_breaking(operation, [rule])) else []) %}
  {% endfor %}
  {{ return(rules) }}
{% endmacro %}


{% macro _merge_key_problems(operation, duplicates) %}
  {% set strategy, problems = operation.write.strategy, [] %}
  {% set by_key = (strategy.name == 'merge' or strategy.keeps_history) and strategy.key %}
  {% for rule in duplicates if by_key and sluice._is_unique_on_key(rule, strategy) %}
    {% do problems.append(rule.name ~ ' cannot be waived, because the model takes one row for each `unique_key`. Discard the rows that '
      ~ 'you do not want, or correct their keys.') %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# Once a duplicate is written, the stored rows with its key break the rule too. So the waiver covers those, and no later one. #}
{% macro _waive_stored_twins(operation, rule, lasting) %}
  {% set columns = operation.table.columns | rejectattr('excluded') | selectattr('id', 'in', sluice._by_id(operation.columns)) | list %}
  {% set lacking = (operation.columns + operation.table.columns) | rejectattr('id', 'in', sluice._by_id(columns)) | list %}
  {% if not columns or sluice._columns_in(rule['keys'] | join(' '), lacking) %}
    {{ return(none) }}
  {% endif %}
  {% set key, ids = sluice._key_text(rule['keys'], true), tojson(columns | map(attribute='id') | list) %}
  {% set basis = sluice._basis(operation.node, operation.rules, [rule.name], operation.columns, []) %}
  {% set given = dict(
    lasting, _sluice_waives=sluice._array_of_texts([rule.name]), _sluice_columns=sluice._text(ids),
    _sluice_basis=sluice._text(tojson(basis))
  ) %}
  {% set sql -%}
select {{ sluice._column_list(columns) }}, {{ sluice._never_held_sql() }},
  {{ sluice._decision_columns_sql(operation, 'accept', operation.reason, given) }}
from {{ operation.table.relation }}
where {{ key }} in (select {{ key }} from {{ sluice._chosen_breaking(operation, [rule]) }} as _sluice_held)
  {%- endset %}
  {% set stage = sluice._operations_stage(operation, 'decided', sql) %}
  {% if stage.rows %}
    {% do sluice._add_decisions(operation, sluice._tables_of(operation.node).decisions, stage) %}
  {% endif %}
{% endmacro %}
