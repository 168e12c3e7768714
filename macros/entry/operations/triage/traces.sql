{# What `erase` finds of a person's rows outside the copies of whole rows. Each macro gives places for `_places_to_erase`. #}

{# The model's table and its `copies`, as far as they have the columns that `condition` and the SQL `needed` read. #}
{% macro _tables_that_know(operation, copies, condition, needed) %}
  {% set tables, known = ([operation.table] if operation.table.columns else []) + copies, [] %}
  {% set every = [] %}
  {% for table in tables %}
    {% do every.extend(table.columns) %}
  {% endfor %}
  {% set read = sluice._columns_in(condition ~ ' ' ~ needed, every) %}
  {% for table in tables if not read | rejectattr('id', 'in', sluice._by_id(table.columns)) | list %}
    {% do known.append(table) %}
  {% endfor %}
  {{ return({'tables': known, 'read': sluice._by_id(sluice._columns_in(condition, every)).values() | list}) }}
{% endmacro %}


{# A row of the metrics is the person's if its group has only their rows, or if it is a figure that one of their rows gave. #}
{% macro _metrics_to_erase(operation, copies, condition) %}
  {% set node, table, ways = operation.node, sluice._own_metrics(operation.write.relation), [] %}
  {% set tests = sluice._tests_of(node) | selectattr('type', 'equalto', 'sluice.expect_usual') | list %}
  {% set matches = 'case when ' ~ condition ~ ' then 1 else 0 end' %}
  {% for rule in (sluice._rules_from(tests, node).rules if table else []) %}
    {% set watched = sluice._watched_metric(rule) %}
    {% set known = sluice._tables_that_know(operation, copies, condition, watched.grouping ~ ' ' ~ (watched.column or '')) %}
    {% set of_values, rows = watched.metric in sluice._metrics_of_values(), [] %}
    {% for source in known.tables %}
      {% do rows.append('select ' ~ sluice._group_label_sql(watched) ~ ' as label, ' ~ matches ~ ' as theirs, '
        ~ (sluice._finite(watched.column) if of_values else '0') ~ ' as figure from ' ~ source.relation ~ ' as _sluice_held') %}
    {% endfor %}
    {% set every_row, series = '(' ~ rows | join('\nunion all\n') ~ ') as _sluice_rows', 'series_id = ' ~ sluice._literal(watched.series) %}
    {% do ways.append(series ~ ' and group_label in (select label from ' ~ every_row ~ ' group by label having min(theirs) = 1)')
      if rows and watched.group_by %}
    {% do ways.append(series ~ ' and measured in (select figure from ' ~ every_row ~ ' where theirs = 1)') if rows and of_values %}
    {% set alone = sluice._column_named(known.read, watched.grouping) if known.read | length == 1 else none %}
    {% do ways.append(series ~ ' and group_label in (select _sluice__label from (select group_label as _sluice__label, '
      ~ sluice._try_cast('group_label', alone.type) ~ ' as ' ~ alone.quoted ~ ' from ' ~ table
        ~ ') as _sluice_held where ' ~ condition ~ ')')
      if alone %}
  {% endfor %}
  {% set matching = 'select * from ' ~ table ~ ' where (' ~ ways | join(')\n  or (') ~ ')' %}
  {{ return([{'relation': table, 'columns': sluice._columns_of(table), 'matching': matching}] if ways else []) }}
{% endmacro %}


{# The failures that the model's tests have stored. Three of dbt's own store their column alone, under another name. A value there
   is the person's if only their rows have it. #}
{% macro _failures_to_erase(operation, copies, condition) %}
  {% set places, renamed = [], ['unique_field', 'value_field', 'from_field'] %}
  {% for test in sluice._index().tests.get(operation.node.unique_id, []) %}
    {% set table = sluice._existing(sluice._node_relation(test)) %}
    {% set columns = sluice._columns_of(table) if table and table.type == 'table' else [] %}
    {% set name = ((test.get('test_metadata') or {}).get('kwargs') or {}).get('column_name') or '' %}
    {% set known = sluice._tables_that_know(operation, copies, condition, name) if columns else none %}
    {% set field = columns | selectattr('id', 'in', renamed) | list if test.test_metadata and not test.test_metadata.namespace else [] %}
    {% set ways = [] %}
    {% if columns and not field and not known.read | rejectattr('id', 'in', sluice._by_id(columns)) | list %}
      {% do ways.append('select * from ' ~ table ~ ' as _sluice_held where ' ~ condition) %}
    {% elif field and known.read | length == 1 and sluice._column_named(known.read, name) %}
      {% do ways.append('select * from (select *, ' ~ field[0].quoted ~ ' as ' ~ known.read[0].quoted ~ ' from ' ~ table
        ~ ') as _sluice_held where ' ~ condition) %}
    {% elif field and known.tables %}
      {% set rows = [] %}
      {% for source in known.tables %}
        {% do rows.append('select ' ~ sluice._telling_text('(' ~ name ~ ')') ~ ' as held_value, case when ' ~ condition
          ~ ' then 1 else 0 end as theirs from ' ~ source.relation ~ ' as _sluice_held') %}
      {% endfor %}
      {% do ways.append('select * from ' ~ table ~ ' where ' ~ sluice._telling_text(field[0].quoted) ~ ' in (select held_value from ('
        ~ rows | join('\nunion all\n') ~ ') as _sluice_rows group by held_value having min(theirs) = 1)') %}
    {% endif %}
    {% do places.append({'relation': table, 'columns': columns, 'matching': ways[0]}) if ways %}
  {% endfor %}
  {{ return(places) }}
{% endmacro %}
