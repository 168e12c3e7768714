{# Tests become rules. Everything after this folder reads the rule record, and never a test node:
     name, action    what the gate does. The action is none for an ordinary test
     declared        the action that was asked for. The gate has another if the rule is `overridden`, or in `shadow`
     keeps           whether the model has a quarantine for it, which one that only warns in this run keeps too
     lenient         whether it is left out where it cannot be applied, because it is from a default or in shadow
     test            the record of the test that declared it
     kind            `row`, `duplicates`, `orphans` or `table`
     condition       as the user wrote it
     violation       for a `row` rule, SQL that is true for a row that breaks it, and never NULL
     filter          if given, the same but perhaps NULL in place of false, which an engine evaluates faster
     keys, among, keep_first_by, keep_one_copy    for a `duplicates` rule
     key, parent, field    for an `orphans` rule. No `parent` is the model itself
     sql             all that it evaluates on the model's rows, as one text to search
     column          its test's `column_name`, in lower case and without quotes
     gate_only       whether the table cannot tell if the rule holds: see `_is_gate_only`
     beyond          what its SQL depends on besides one row, in words, or none
     waived          none, or SQL for whether a person has accepted that a row breaks it: see `_with_waivers`
     label           its name, fit to stand in a comment
     arguments       rendered
     scope           the `where` config, or none
     hash            changes when the meaning does
     warn_if, blocks_if    thresholds. A rule that never blocks has no `blocks_if`. In shadow it says what would block #}

{# All the rules of a model, or an error that lists what is wrong with them. #}
{% macro _rules_of(node) %}
  {% set rules, faults = [], [] %}
  {% for test in sluice._tests_of(node) if test.action %}
    {% set found = test.found or sluice._rules_of_test(test, node) %}
    {% do faults.extend(found.faults) if found.faults %}
    {% do rules.extend(found.rules) if not (found.faults and test.defaulted) %}
  {% endfor %}
  {% set distinct = rules | map(attribute='name') | unique(case_sensitive=true) | list %}
  {% do sluice._answer_faults(node, rules, faults) if faults or distinct | length < rules | length or rules | length > 1500 %}
  {{ return(rules) }}
{% endmacro %}


{# The `rules` of some of a node's tests, and the `problems` of those that gave none. #}
{% macro _rules_from(tests, node) %}
  {% set rules, faults = [], [] %}
  {% for test in tests %}
    {% set found = test.found or sluice._rules_of_test(test, node) %}
    {% do rules.extend(found.rules) %}
    {% do faults.extend(found.faults) %}
  {% endfor %}
  {{ return({'rules': rules, 'problems': sluice._fault_problems(node, faults) if faults else []}) }}
{% endmacro %}


{# A test's `rules`: one, or one for each entry of an `expect_all`. Each of its `faults` has the `test`, the `problem`, and
   perhaps the `name` of an entry. #}
{% macro _rules_of_test(test, node) %}
  {% set entry = test.entry or {} %}
  {% set arguments = dict(entry.optional or {}, **(sluice._rendered_arguments(test, node) if test.templated else test.arguments)) %}
  {% set problems = test.argument_problems or (sluice[entry.check](arguments, entry) if entry.check else []) %}
  {% set meanings = [{'problem': problems | join(' ')}] if problems
    else sluice[entry.entries](arguments, entry) if entry.entries
    else [sluice._row_meaning(test, arguments)] if test.kind == 'row'
    else [sluice._set_meaning(test, arguments) if test.kind != 'table' else {}] %}
  {% set rules, faults = [], [] %}
  {% for meaning in meanings %}
    {% do faults.append(dict(meaning, test=test)) if meaning.problem else rules.append(sluice._rule(test, meaning, arguments, node)) %}
  {% endfor %}
  {% do faults.extend(sluice._blocking_warnings(rules)) if test.severity == 'warn' and test.reads_rule_table %}
  {{ return({'rules': rules, 'faults': faults}) }}
{% endmacro %}


{# What a test that compares a row with others says of it. #}
{% macro _set_meaning(test, arguments) %}
  {% set meaning = sluice[test.entry[test.kind]](arguments, test.entry) %}
  {% if test.kind == 'orphans' %}
    {{ return(dict(meaning, parent=none) if arguments.to is not string and not test.parents else meaning) }}
  {% endif %}
  {% set one_copy = test.action and 'keep_one_copy' in test.meta
    and sluice._boolean(test.meta.keep_one_copy, '`keep_one_copy` of ' ~ test.name) %}
  {{ return(dict(meaning, keep_first_by=test.meta.get('keep_first_by'), keep_one_copy=one_copy)) }}
{% endmacro %}


{% macro _rule(test, meaning, arguments, node) %}
  {% set name, scope = meaning.name or test.name, test.scope %}
  {% set declared = test.action and (meaning.action or test.action) %}
  {% set can_block = test.severity == 'error' and (declared in [none, 'fail'] or test.own_error_if) %}
  {% set rule = dict(
    meaning, name=name, test=test, kind=test.kind, arguments=arguments, scope=scope,
    condition=meaning.condition or test.written,
    action='warn' if test.shadow else declared, declared=declared, overridden=false, shadow=test.shadow,
    keeps=declared == 'quarantine' and not test.shadow, lenient=test.shadow or test.defaulted, waived=none,
    warn_if=test.warn_if, blocks_if=test.error_if if can_block else none,
    column=(arguments.column_name or '') | trim | trim('"`') | lower,
    label=(name | replace('$', '_')).split() | join(' ')
  ) %}
  {% do rule.update({'violation': sluice._within_scope(rule.violation, scope), 'filter': none}) if scope and test.kind == 'row' %}
  {% do rule.update(sluice._overriding(rule, node)) if test.overrides %}
  {% set sql = rule.violation if test.kind == 'row' else sluice._sql_of([rule]) %}
  {% set sense = sql if test.kind == 'row' else [test.type, arguments | dictsort, scope, rule.keep_first_by] | join('|') %}
  {% set gate_only = test.action and (test.unpublished or node.resource_type == 'snapshot') and sluice._is_gate_only(rule, node) %}
  {% set hash = local_md5(sense ~ (test.fail_calc or '') ~ ('|one copy' if rule.keep_one_copy else ''))[:8] %}
  {{ return(dict(rule, sql=sql, hash=hash, beyond=sluice._beyond_the_row(sql), gate_only=gate_only)) }}
{% endmacro %}


{# A table cannot tell whether a rule holds if it lacks a column that the rule reads. Nor can a snapshot's history tell
   what was true of its query's rows as a whole. #}
{% macro _is_gate_only(rule, node) %}
  {% if rule.kind == 'table' and node.resource_type == 'snapshot' %}
    {{ return(true) }}
  {% endif %}
  {% set unpublished = sluice._unquoted(rule.test.unpublished) %}
  {{ return(true if unpublished and sluice._names_read_by(rule) | select('in', unpublished) | list else false) }}
{% endmacro %}


{% macro _row_meaning(test, arguments) %}
  {% set taught, entry = test.taught, test.entry %}
  {% set sql = context[taught[0]][taught[1]](**arguments) if taught else sluice[entry.violation](arguments, entry) %}
  {% set filter = '(' ~ sluice._as_written(sql) ~ ')' %}
  {{ return({'violation': 'coalesce(' ~ filter ~ ', false)', 'filter': filter}) }}
{% endmacro %}
