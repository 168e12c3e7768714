{% macro _correct(model=none, where=none, set=none, reason=none, dry_run=false) %}
  {% set node = sluice._model_named(model) %}
  {% set changes = sluice._changes_as_sql(set) %}
  {% set operation = sluice._open_decision(node, where, reason, dry_run, changes.problems) %}
  {% set new, values, problems = {}, {}, [] %}
  {% for name, sql in changes.sql.items() %}
    {% set column = sluice._column_named(sluice._models_columns(operation.quarantine.columns), name) %}
    {% do problems.append(sluice._change_problem(operation, name, column, sql, new)) %}
    {% do new.update({column.id: sluice._cast(sql, column.type)}) if column %}
  {% endfor %}
  {% do sluice._refuse_for(node, problems) %}
  {% set recast = sluice._recast_values(operation, new) %}
  {% do new.update(recast) %}
  {% do sluice._refuse_for(node, sluice._corrected_rows_problems(operation, new)) %}
  {% for column in operation.columns if column.id in new %}
    {% do values.update({sluice._quoted_id(sluice._corrected_name(column)): new[column.id]}) %}
  {% endfor %}
  {% set reads = sluice._columns_in(changes.sql.values() | join(' '), operation.columns) | map(attribute='id') | list %}
  {% set rows = sluice._record_decision(operation, 'correct', dict(values, _sluice_changes=sluice._array_of_texts(new | list)), reads) %}
  {{ return(sluice._close_decision(operation, 'corrected', rows, [
    sluice._when_it_takes_effect(node) ~ ' A row that still breaks a rule then stays held.',
    'It also sets ' ~ recast | join(' and ') ~ ', which the model casts from what you corrected.' if recast else none,
  ])) }}
{% endmacro %}


{# The `sql` in brackets for each name in `given`, and the `problems`. What YAML has made a date or a NULL is that value. #}
{% macro _changes_as_sql(given) %}
  {% if given is not mapping or not given %}
    {{ return({'sql': {}, 'problems': ['`set` has to map columns to SQL, as in {amount: "abs(amount)"}.']}) }}
  {% endif %}
  {% set changes, problems = {}, [] %}
  {% for name, value in given.items() %}
    {% set sql = 'null' if value is none else sluice._literal(value) if value.isoformat is defined else value %}
    {% do problems.append(sluice._expression_problem('the SQL for ' ~ name, sql)) %}
    {% do changes.update({name: '(' ~ sluice._as_written(sql | string) ~ ')'}) %}
  {% endfor %}
  {{ return({'sql': changes, 'problems': problems}) }}
{% endmacro %}


{# Why the `column`, which was given as `name`, cannot take the value of `sql`, or none. The ids `earlier` have one already. #}
{% macro _change_problem(operation, name, column, sql, earlier) %}
  {% set chosen = '(\n' ~ operation.chosen ~ '\n)' %}
  {% if not column or column.excluded %}
    {{ return('`set` has ' ~ name ~ ', which is not a column that the quarantine keeps. Those are '
      ~ operation.columns | map(attribute='name') | join(', ') ~ '.') }}
  {% elif column.id in earlier %}
    {{ return('`set` has the column ' ~ column.name ~ ' twice.') }}
  {% endif %}
  {% set value = sluice._cast(sql, column.type) %}
  {% set advice = ' It has to give a value of the type ' ~ column.type ~ '. Text needs single quotes inside those of YAML or the shell.' %}
  {% set problem = sluice._running_problem('the SQL for ' ~ column.name, value ~ ' is null', chosen, operation.columns, advice) %}
  {% set altered = none if problem else sluice._altered_by_cast(sql, value, column.type) %}
  {% if altered and sluice._count_rows('(select * from ' ~ chosen ~ ' as _sluice_held where ' ~ altered ~ ')', sluice._try_cast_setup()) %}
    {{ return('the value for ' ~ column.name ~ ' would be cut or rounded to fit its type, ' ~ column.type
      ~ '. Do that in the SQL, if you mean it.') }}
  {% endif %}
  {{ return(problem) }}
{% endmacro %}


{# SQL for whether `value`, which is `sql` cast to `type`, has lost something, or none for a type that keeps it. #}
{% macro _altered_by_cast(sql, value, type) %}
  {% if modules.re.search('(?i)char.*\\(\\d+\\)$', type) %}
    {{ return('length(' ~ value ~ ') < length(rtrim(cast(' ~ sql ~ ' as ' ~ dbt.type_string() ~ ')))') }}
  {% elif sluice._type_family(type) == 'number' and modules.re.search('(?i)int|, ?\\d\\)$', type) %}
    {{ return(value ~ ' <> ' ~ sluice._try_cast(sql, 'decimal(38,9)')) }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# What is wrong with the chosen rows once they have the `new` values, which are SQL by the id of their column. A rule
   withholds a row before it meets one of sluice's own constraints. #}
{% macro _corrected_rows_problems(operation, new) %}
  {% set changed, selected = operation.columns | selectattr('id', 'in', new) | list, [] %}
  {% for column in operation.columns %}
    {% do selected.append(new.get(column.id, column.quoted) ~ ' as ' ~ column.quoted) %}
  {% endfor %}
  {% set was = sluice._fingerprint(operation.columns | rejectattr('ignored') | list, '_sluice_held.') %}
  {% set rows = '(select ' ~ selected | join(', ') ~ ', ' ~ was ~ ' as _sluice__was from (\n' ~ operation.chosen ~ '\n) as _sluice_held)' %}
  {% set new_values = sluice._fingerprint(changed) %}
  {% set ambiguous -%}
    (select 1 as found from {{ rows }} as _sluice_held group by _sluice__was having count(distinct {{ new_values }}) > 1)
  {%- endset %}
  {% set constraints = sluice._table_constraints(operation, changed) | rejectattr('own') | list %}
  {{ return(sluice._constraint_problems(operation, constraints, rows, changed) + [
    '`set` gives different values to rows that count as equal, so a build could not tell which is whose.'
      if sluice._count_rows(ambiguous) else none,
    sluice._moved_rows_problem(operation, changed, rows),
  ]) }}
{% endmacro %}


{# Under a key or a range, a row whose correction moves it could take the place of good rows. #}
{% macro _moved_rows_problem(operation, changed, rows) %}
  {% set strategy, config = operation.write.strategy, operation.node.config %}
  {% set batched = [config.event_time] if config.get('incremental_strategy') == 'microbatch' else [] %}
  {% set ranging = batched + (strategy.replaced_by + [strategy.range or ''] if strategy.replaces_range else []) %}
  {% for column in sluice._columns_in(ranging | join(' '), changed) %}
    {{ return(column.name ~ ' decides which range a write replaces, so it cannot be corrected here. Correct it at its source.') }}
  {% endfor %}
  {# A snapshot's query has all its keys, so there a write can tell whether the key is another row's. #}
  {% if strategy.keeps_history or not operation.table.columns or not sluice._columns_in(strategy.versions_by | join(' '), changed) %}
    {{ return(none) }}
  {% endif %}
  {% set key = sluice._key_text(strategy.versions_by, strategy.null_keys_match) %}
  {% set sql -%}
(
  select 1 as found
  from (select {{ key }} as _sluice__key, count(*) as _sluice__rows from {{ rows }} as _sluice_held group by 1) as _sluice_moved
  where _sluice__key in (select {{ key }} from {{ operation.table.relation }})
    or _sluice__key in (select {{ key }} from ({{ operation.others }}) as _sluice_others)
    {{- ' or (_sluice__key is not null and _sluice__rows > 1)' if strategy.name == 'merge' }}
)
  {%- endset %}
  {% set clash = 'another row has the `unique_key` that `set` would give, and one would replace the other.' %}
  {{ return(clash if sluice._count_rows(sql) else none) }}
{% endmacro %}


{# A correction does not run the model's query again, and the table does not get a `quarantine_only` column. So the columns that
   the query works out from one that has a `new` value need new values too. Returns those that it makes with `sluice.try_cast`,
   by their ids. For any other the operation stops. #}
{% macro _recast_values(operation, new) %}
  {% set node, recast, columns = operation.node, {}, operation.columns %}
  {% set cast = '\\{ \\{ (?:- )?sluice \\. try_cast \\( [\'"]([^\'"]+)[\'"] , [\'"]([^\'"]+)[\'"] \\) (?:- )?\\} \\}(?: as)?$' %}
  {% for changed in columns if changed.unpublished and changed.id in new %}
    {% set derived, unset = [], [] %}
    {% for name, sql in sluice._named_values(node.raw_code) if sluice._columns_in(sql, [changed]) %}
      {% set column = sluice._column_named(columns | rejectattr('unpublished') | list, name) %}
      {% set found = modules.re.findall('(?i)^' ~ cast, sql) %}
      {% do derived.append(column) if column %}
      {% if column and column.id not in new and found and sluice._column_named([changed], found[0][0]) %}
        {% do recast.update({column.id: sluice._cast(sluice._safe_cast('(' ~ new[changed.id] ~ ')', found[0][1]), column.type)}) %}
      {% elif column and column.id not in new %}
        {% do unset.append(column.name) %}
      {% endif %}
    {% endfor %}
    {% if unset or not (derived or columns | rejectattr('unpublished') | selectattr('id', 'in', new) | list) %}
      {% do sluice._refuse_for(node, ['the table does not get ' ~ changed.name ~ ", and a correction does not run the model's query "
        ~ 'again. Set ' ~ (unset | unique | join(' and ') or 'the columns that are worked out from it') ~ ' too.']) %}
    {% endif %}
  {% endfor %}
  {{ return(recast) }}
{% endmacro %}
