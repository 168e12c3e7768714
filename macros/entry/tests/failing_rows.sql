{# The query of `sluice.expect` and `sluice.expect_all`: whole rows that break an entry, with its name if `named`. #}
{% macro _failing_rows(rows, entries, named) %}
  {% if not execute %}
    {{ return('select * from ' ~ rows) }}
  {% endif %}
  {% set test = sluice._test_of(model.unique_id) %}
  {% set problems, rules = [], [] %}
  {% for entry in entries %}
    {% if entry.problem %}
      {% do problems.append(sluice._problem('test ' ~ model.name, entry.name, entry.problem)) %}
    {% endif %}
    {% do rules.append(dict(entry, kind='row', name=entry.name or model.name)) %}
  {% endfor %}
  {% do sluice._refuse(problems) %}
  {% if not test.action and rules | selectattr('action') | list %}
    {% do exceptions.warn('sluice: test ' ~ model.name ~ ' has no on_violation of its own, so it is an ordinary test, and the '
      ~ 'on_violation column of its rule table is not enforced. Give the test one to enforce them.') %}
  {% endif %}

  {% set windows = [] %}
  {% for rule in rules if sluice._beyond_the_row(rule.violation) == 'a window' %}
    {% do windows.append(rule) %}
  {% endfor %}
  {% if named or windows %}
    {% set flagged = 'select *, ' ~ sluice._broken_names(rules) ~ ' as _sluice_rules\nfrom ' ~ rows %}
    {% set sql = 'select * from (\n' ~ flagged ~ '\n) as _sluice_flagged\nwhere ' ~ sluice._breaks_any(rules, '_sluice_rules') %}
  {% else %}
    {% set sql = 'select *\nfrom ' ~ rows ~ '\nwhere ' ~ rules[0].violation %}
  {% endif %}
  {{ return(sluice._failures_to_store(test, rules, sql, named or windows) if test.action and should_store_failures() else sql) }}
{% endmacro %}


{# A rule's failures are those that the query `sql` finds in the table, and its rows in the quarantine. The table has
   none to show if it lacks a column that the rule reads. #}
{% macro _failures_to_store(test, rules, sql, named) %}
  {% set node = graph.nodes[sluice._owner_of(model)] %}
  {% set table = sluice._existing(sluice._readable_relation(node)) %}
  {% if not table %}
    {{ return(sql) }}
  {% endif %}
  {% set reasons = ', ' ~ sluice._array_of_texts([]) ~ ' as _sluice_rules' if named else '' %}
  {% set none_stored = 'select *' ~ reasons ~ ' from ' ~ table ~ ' where false' %}
  {% set in_table = none_stored if sluice._needs_the_gate(test, node) else sluice._unwaived_failures(test, node, table, named) or sql %}
  {{ return(sluice._with_held_rows(in_table, table, rules, named) if test.enforced else in_table) }}
{% endmacro %}


{# Whether the test reads a column that the table does not get, so that only the gate can judge it. #}
{% macro _needs_the_gate(test, node) %}
  {{ return(test.unpublished and sluice._rules_from([test], node).rules | selectattr('gate_only') | list) }}
{% endmacro %}


{# A query for the rows of `table` that break the test's rules without a waiver, or none if no row has one. #}
{% macro _unwaived_failures(test, node, table, named) %}
  {% set runs = flags.WHICH in ['build', 'test', 'retry'] %}
  {% set rules = sluice._rules_from([test], node).rules if runs and test.enforced and sluice._may_have_waivers(node) else [] %}
  {% set standing = sluice._standing_decisions_of(node, rules) if rules else none %}
  {% if not (standing and standing.waived) %}
    {{ return(none) }}
  {% endif %}
  {% set stored = sluice._stored_source(rules, node, table, standing) %}
  {% do sluice._run_all(stored.setup) %}
  {% set judged = sluice._judged_sql(none, stored.rules, dict(stored.source, only_broken=true)) %}
  {% set names = sluice._column_list(sluice._columns_of(table)) ~ (', _sluice__broken as _sluice_rules' if named else '') %}
  {{ return('select ' ~ names ~ ' from (\n' ~ judged ~ '\n) as _sluice_judged') }}
{% endmacro %}
