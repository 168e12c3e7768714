{# Tests become rules. Everything after this folder reads the rule record, and never a test node:
     name, action    what the gate does. The action is none for an ordinary test
     declared        the action that was asked for. The gate only warns if the rule is `lifted`, or in `shadow`
     keeps           whether the model has a quarantine for it, which a lifted rule keeps too
     test            the record of the test that declared it
     kind            `row`, `duplicates`, `orphans` or `table`
     condition       as the user wrote it
     violation       for a `row` rule, SQL that is true for a row that breaks it, and never NULL
     filter          if given, the same but perhaps NULL in place of false, which an engine evaluates faster
     keys, among, keep_first_by, keep_one_copy    for a `duplicates` rule
     key, parent, field    for an `orphans` rule. No `parent` is the model itself
     gate_only       whether the table cannot tell if the rule holds: see `_is_gate_only`
     beyond          what its SQL depends on besides one row, in words, or none
     waived, excused    none, unless people have decided on rows of the model: see `_excusing`
     literal         its name as SQL
     arguments       rendered
     scope           the `where` config, or none
     hash            changes when the meaning does
     warn_if, blocks_if    thresholds. A rule that never blocks has no `blocks_if`. In shadow it says what would block
   Returns the `rules`, and the `problems` of the tests that gave none. #}
{% macro _rules_from(tests, node) %}
  {% set rules, problems = [], [] %}
  {% for test in tests %}
    {% for meaning in sluice._meanings(test, node) %}
      {% if meaning.problem %}
        {% do problems.append(sluice._problem(node.name, sluice._entry_label(meaning.name, test), meaning.problem)) %}
      {% else %}
        {% set rule = sluice._rule(test, meaning, node) %}
        {% do rules.append(rule) %}
        {% if rule.declared == 'fail' and not rule.lifted and test.severity == 'warn' %}
          {% do problems.append(sluice._problem(node.name, rule.name, sluice._fail_but_warn())) %}
        {% endif %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {{ return({'rules': rules, 'problems': problems}) }}
{% endmacro %}


{# What a message calls an entry of a test. The name that dbt makes up for an `expect_all` tells a person nothing. #}
{% macro _entry_label(name, test) %}
  {% if name and test.name.startswith('sluice_expect_all_') %}
    {{ return(name) }}
  {% endif %}
  {{ return([name, test.name] | select | join(' of ')) }}
{% endmacro %}


{# All the rules of a model, or an error that lists what is wrong with them. #}
{% macro _rules_of(node) %}
  {% set found, seen = {'rules': [], 'problems': []}, {} %}
  {% for test in sluice._tests_of(node) if test.action %}
    {% set own = sluice._rules_from([test], node) %}
    {% if own.problems and test.defaulted %}
      {% do sluice._leave_out(node, test.name, 'of this: ' ~ own.problems[0].rstrip('.')) %}
    {% else %}
      {% do found.rules.extend(own.rules) %}
      {% do found.problems.extend(own.problems) %}
    {% endif %}
  {% endfor %}
  {% for rule in found.rules %}
    {% if rule.name in seen %}
      {% do found.problems.append(sluice._problem(node.name, rule.name, 'the tests ' ~ seen[rule.name] ~ ' and ' ~ rule.test.name
        ~ ' both have a rule of this name, so its rows and counts would be mixed. Rename one.')) %}
    {% endif %}
    {% do seen.update({rule.name: rule.test.name}) %}
  {% endfor %}
  {% if found.rules | length > 1500 %}
    {% do found.problems.append(sluice._problem(node.name, none, 'it has more than 1,500 rules, which is the limit for one model.')) %}
  {% endif %}
  {% do sluice._refuse(found.problems) %}
  {{ return(found.rules) }}
{% endmacro %}


{# What a test says about rows: one meaning, or one for each entry of an `expect_all`. #}
{% macro _meanings(test, node) %}
  {% set how = sluice._how_judged(test) %}
  {% set entry = how.entry or {} %}
  {% set given = sluice._rendered_arguments(test, node) %}
  {% set arguments = dict(entry.get('optional', {}), **given) %}
  {% set problems = sluice._argument_problems(test, entry) or (sluice[entry.check](arguments, entry) if entry.get('check') else []) %}
  {% set base = {'kind': how.kind, 'arguments': arguments, 'condition': sluice._as_written(test)} %}

  {% if problems %}
    {{ return([{'problem': problems | join(' ')}]) }}
  {% elif how.kind == 'table' %}
    {{ return([base]) }}
  {% elif how.kind == 'duplicates' %}
    {% set one_copy = test.action and sluice._boolean(test.meta.get('keep_one_copy'), '`keep_one_copy` of ' ~ test.name) %}
    {% set duplicates = sluice[entry.duplicates](arguments, entry) %}
    {{ return([dict(base, keep_first_by=test.meta.get('keep_first_by'), keep_one_copy=one_copy, **duplicates)]) }}
  {% elif how.kind == 'orphans' %}
    {% set meaning = dict(base, **sluice[entry.orphans](arguments, entry)) %}
    {{ return([dict(meaning, parent=none) if arguments.to is not string and not test.parents else meaning]) }}
  {% elif 'entries' in entry %}
    {% set meanings = [] %}
    {% for item in sluice[entry.entries](arguments, entry) %}
      {% do meanings.append(dict(base, **item)) %}
    {% endfor %}
    {{ return(meanings) }}
  {% endif %}
  {% set sql = context[how.taught[0]][how.taught[1]](**arguments) if how.taught else sluice[entry.violation](arguments, entry) %}
  {% set filter = '(' ~ sluice._bare_sql(sql) ~ ')' %}
  {{ return([dict(base, violation='coalesce(' ~ filter ~ ', false)', filter=filter)]) }}
{% endmacro %}


{% macro _as_written(test) %}
  {% set written = [] %}
  {% for key, value in test.arguments | dictsort %}
    {% do written.append(key ~ '=' ~ value) %}
  {% endfor %}
  {{ return(test.type | replace('dbt.', '', 1) ~ '(' ~ written | join(', ') ~ ')') }}
{% endmacro %}


{% macro _rule(test, meaning, node) %}
  {% set name = meaning.name or test.name %}
  {% set declared = test.action and (meaning.action or test.action) %}
  {% set override = sluice._override() %}
  {% set named = override.names and sluice._names_for(name, test, node) | select('in', override.names) | list %}
  {% set lifted = test.enforced and (override.every == 'warn' or named) %}
  {% set can_block = test.severity == 'error' and not lifted and (declared in [none, 'fail'] or sluice._has_own_error_if(test)) %}
  {% set scope = sluice._bare_sql(test.where) if test.where else none %}
  {% set rule = dict(
    meaning, name=name, test=test, scope=scope,
    action='warn' if lifted or test.shadow else declared, declared=declared, lifted=true if lifted else false, shadow=test.shadow,
    keeps=declared == 'quarantine' and not test.shadow, waived=none, excused=none,
    warn_if=test.warn_if, blocks_if=test.error_if if can_block else none
  ) %}
  {% if scope and rule.kind == 'row' %}
    {% do rule.update({'violation': sluice._within_scope(rule.violation, scope), 'filter': none}) %}
  {% endif %}
  {% set sense = rule.violation if rule.kind == 'row' else [test.type, rule.arguments | dictsort, scope, rule.keep_first_by] | join('|') %}
  {% do rule.update({
    'hash': local_md5(sense ~ (test.fail_calc or '') ~ ('|one copy' if rule.keep_one_copy else ''))[:8],
    'beyond': sluice._beyond_the_row(rule.violation if rule.kind == 'row' else sluice._sql_of([rule])),
    'literal': sluice._literal(rule.name),
    'gate_only': test.action and (node.resource_type == 'snapshot' or sluice._meta(node)) and sluice._is_gate_only(rule, node),
  }) %}
  {{ return(rule) }}
{% endmacro %}


{# A table cannot tell whether a rule holds if it lacks a column that the rule reads. Nor can a snapshot's history tell
   what was true of its query's rows as a whole. #}
{% macro _is_gate_only(rule, node) %}
  {% if rule.kind == 'table' and node.resource_type == 'snapshot' %}
    {{ return(true) }}
  {% endif %}
  {% set unpublished = sluice._names_in_meta(node, 'quarantine_only') %}
  {{ return(true if unpublished and sluice._names_read_by(rule) | select('in', sluice._unquoted(unpublished)) | list else false) }}
{% endmacro %}


{# Whether the user set `error_if`. A test that gives its own verdict sets one itself. #}
{% macro _has_own_error_if(test) %}
  {{ return(not test.error_if.default and not sluice._measured_by(test)) }}
{% endmacro %}
