{# What `store_failures` stores for a rule: the whole rows that break it, whether they were written or withheld. #}

{# The query to store in place of the running test's own, which is `sql`. #}
{% macro _failures_to_store(sql) %}
  {% set node = graph.nodes[sluice._owner_of(graph.nodes[model.unique_id])] %}
  {% set test = sluice._test_of(model.unique_id) if node.unique_id in sluice._index().concerned else {} %}
  {% if not (test.enforced or (test.shadow and sluice._needs_the_gate(test, node))) %}
    {{ return(sql) }}
  {% endif %}
  {% set rules = sluice._rules_from([test], node).rules if test.kind != 'table' else [] %}
  {% set rows = sluice._failing_rows_everywhere(test, rules, node) if rules else none %}
  {% if not rows %}
    {{ return(sluice._without_excluded_columns(node, sql)) }}
  {% endif %}
  {{ return(rows ~ ('\nlimit ' ~ config.get('limit') | int if config.get('limit') is not none else '')) }}
{% endmacro %}


{# Whether the test reads a column that the table does not get, so that only the gate can judge it. #}
{% macro _needs_the_gate(test, node) %}
  {{ return(test.unpublished and sluice._rules_from([test], node).rules | selectattr('gate_only') | list) }}
{% endmacro %}


{% macro _without_excluded_columns(node, sql) %}
  {% set columns = sluice._query_columns(sql) if sluice._names_in_meta(node, 'quarantine_exclude') else [] %}
  {% set kept = sluice._without_excluded(node, columns) %}
  {% set selected = sluice._column_list(kept) or "'excluded' as failure" %}
  {{ return(sql if kept == columns else 'select ' ~ selected ~ ' from (\n' ~ sql ~ '\n) as _sluice_failing') }}
{% endmacro %}


{# A query for the rows that break these `rules` in the table and in sluice's copies, or none if there is no such table. It has the
   table's columns but the excluded ones, and those of an `expect_all` have the names of their rules. #}
{% macro _failing_rows_everywhere(test, rules, node) %}
  {% set relation = sluice._readable_relation(node) %}
  {% set tables = [sluice._existing(relation)] %}
  {% for kind in (['quarantine', 'dropped', 'blocked'] if test.enforced else []) %}
    {% do tables.append(sluice._own_companion(relation, kind) if kind != 'blocked' or sluice._blocking_verdicts(rules, node) else none) %}
  {% endfor %}
  {% set described, places = sluice._describe(tables), [] %}
  {% for table, columns in zip(tables, described) if sluice._has_held_shape(columns) %}
    {% do places.append({'columns': columns, 'rows': table ~ ' where ' ~ sluice._breaks_any(rules, '_sluice_rules')}) %}
  {% endfor %}
  {% if tables[0] %}
    {% do places.append({'columns': described[0], 'rows': sluice._breaking_in_the_table(rules, node, tables[0], described[0])}) %}
  {% endif %}
  {% set shown = sluice._without_excluded(node, sluice._models_columns(places[-1].columns)) if places else [] %}
  {% set more = ['_sluice_rules'] if test.type == 'sluice.expect_all' or not shown else [] %}
  {{ return(sluice._union_of(places, shown, more) if places else none) }}
{% endmacro %}


{# The rows of the model's `table` that break a rule without a waiver, with `_sluice_rules`, to put after `from`. #}
{% macro _breaking_in_the_table(rules, node, table, columns) %}
  {% set judging = rules | rejectattr('gate_only') | list %}
  {% set current_only = node.resource_type == 'snapshot' and rules[0].kind == 'duplicates' %}
  {% set standing = sluice._standing_decisions_of(node, judging) if judging else none %}
  {% set stored = sluice._stored_source(judging, node, sluice._current_versions(node, table) if current_only else table, standing) %}
  {% set numbered = '(select *, ' ~ sluice._copy_numbers(columns, stored.source.name) | join(', ') ~ ' from ' ~ stored.source.rows
    ~ ' as ' ~ stored.source.name ~ ')' if rules[0].keep_one_copy else none %}
  {% set source = dict(stored.source, only_broken=true, rows=numbered or stored.source.rows, numbered=numbered is not none) %}
  {% do sluice._run_all(stored.setup) %}
  {% set sql -%}
(
select *, _sluice__broken as _sluice_rules from (
{{ sluice._judged_sql(none, stored.rules, source) }}
) as _sluice_judged
) as _sluice_written
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# One query for the `rows` of all these `places`, with the columns `shown` in types that hold them all, and then `more`. A column
   that a place lacks is NULL there. #}
{% macro _union_of(places, shown, more) %}
  {% set types, queries = {}, [] %}
  {% for place in places %}
    {% for column in place.columns %}
      {% do types.update({column.id: sluice._type_for_both(types.get(column.id, column.type), column.type)}) %}
    {% endfor %}
  {% endfor %}
  {% for place in places | reverse %}
    {% set own, values = sluice._by_id(place.columns), [] %}
    {% for column in shown %}
      {% set value = sluice._widened(column.quoted, own[column.id].type, types[column.id]) if column.id in own else 'null' %}
      {% do values.append(value if value == column.quoted else value ~ ' as ' ~ column.quoted) %}
    {% endfor %}
    {% do queries.append('select ' ~ (values + more) | join(', ') ~ '\nfrom ' ~ place.rows) %}
  {% endfor %}
  {{ return(queries | join('\nunion all\n')) }}
{% endmacro %}
