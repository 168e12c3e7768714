{# DuckDB keeps no constraint names, and cannot add or drop a CHECK. So the name is written into the CHECK, as a
   term that is always false, and a change makes the table anew from its own DDL. #}

{% macro _duckdb_read_constraints(relation, checks_only) %}
  {% set here = sluice._duckdb_is_table(relation) %}
  {% set sql %}
    select constraint_type as kind, expression as condition, unnest(coalesce(nullif(constraint_column_names, []), [''])) as name
    from duckdb_constraints()
    where {{ here }} or ({{ here | replace('lower(table_name)', 'lower(referenced_table)') }})
    union all
    select 'CATALOG', null, type from duckdb_databases()
    where lower(database_name) = lower({{ sluice._literal(relation.database) }}) and type <> 'duckdb'
  {% endset %}
  {% set found = {'checks': {}, 'not_null': [], 'keys': []} %}
  {% for row in sluice._fetch(sql) %}
    {% do sluice._duckdb_note_constraint(found, row) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}


{% macro _duckdb_change_constraints(node, relation, change) %}
  {% set here = sluice._duckdb_is_table(relation) %}
  {% set sql %}
    select 'table' as kind, null as name, sql as text from duckdb_tables() where {{ here }}
    union all select 'index', null, sql from duckdb_indexes() where {{ here }}
    union all select 'comment', null, comment from duckdb_tables() where {{ here }} and comment is not null
    union all select 'comment', column_name, comment from duckdb_columns() where {{ here }} and comment is not null
  {% endset %}
  {% set parts = sluice._fetch(sql) %}
  {% set ddl = (parts | selectattr('kind', 'equalto', 'table') | first).text %}
  {% set body = namespace(text=modules.re.sub('^CREATE TABLE ("[^"]*"|[^"(])*\\(|\\);\\s*$', '', ddl)) %}
  {% for constraint in change.drop %}
    {% set body.text = body.text | replace(', CHECK(' ~ constraint.condition ~ ')', '') %}
  {% endfor %}
  {% for constraint in change.add %}
    {% set body.text = body.text ~ ',\n  check ((' ~ constraint.condition ~ ") or '" ~ constraint.name ~ "' is null)" %}
  {% endfor %}

  {% set next = sluice._successor_name(relation) %}
  {% set statements = ['create or replace table ' ~ next ~ ' (' ~ body.text ~ ')'] %}
  {% for clause in sluice._constraint_clauses(change) if clause.startswith('alter column') %}
    {% do statements.append('alter table ' ~ next ~ ' ' ~ clause) %}
  {% endfor %}
  {% do statements.extend([
    'insert into ' ~ next ~ ' select * from ' ~ relation,
    'drop table ' ~ relation,
    'alter table ' ~ next ~ ' rename to ' ~ sluice._quoted(relation.identifier),
  ]) %}
  {% for part in parts if part.kind == 'comment' %}
    {% set subject = 'column ' ~ relation ~ '.' ~ sluice._quoted(part.name) if part.name else 'table ' ~ relation %}
    {% do statements.append('comment on ' ~ subject ~ ' is ' ~ sluice._literal(part.text)) %}
  {% endfor %}
  {% do statements.extend(parts | selectattr('kind', 'equalto', 'index') | map(attribute='text') | list) %}
  {{ return([statements | join(';\n')]) }}
{% endmacro %}


{% macro _duckdb_is_table(relation) -%}
  lower(database_name) = lower({{ sluice._literal(relation.database) }})
  and lower(schema_name) = lower({{ sluice._literal(relation.schema) }})
  and lower(table_name) = lower({{ sluice._literal(relation.identifier) }})
{%- endmacro %}


{% macro _duckdb_note_constraint(found, row) %}
  {% if row.kind == 'CHECK' %}
    {% set names = modules.re.findall("'(sluice_\\w+)' IS NULL\\)*$", row.condition) %}
    {% do found.checks.update({names[0] if names else row.condition: row.condition}) %}
  {% elif row.kind == 'NOT NULL' %}
    {% do found.not_null.append(row.name) %}
  {% elif row.kind == 'PRIMARY KEY' %}
    {% do found['keys'].append(row.name) %}
  {% elif row.kind == 'FOREIGN KEY' %}
    {% do found.update({'obstacle': 'DuckDB cannot rebuild a table that is part of a foreign key'}) %}
  {% elif row.kind == 'CATALOG' %}
    {% do found.update({'obstacle': 'a ' ~ row.name ~ ' catalog has no CHECK constraints'}) %}
  {% endif %}
{% endmacro %}


{# An arrow after a comma starts a lambda, unless a path into JSON follows it. A list comprehension is a lambda too. #}
{% macro _duckdb_not_in_a_check(code) %}
  {% set arrow = ",\\s*(\\w+|\\([\\w\\s,]*\\))\\s*->(?!>|\\s*''\\s*[,)])" %}
  {% if modules.re.search('(?i)\\blambda\\s|\\bfor\\s+[\\w\\s,]+\\sin\\b|' ~ arrow, code) %}
    {{ return('a lambda') }}
  {% endif %}
  {{ return('columns(...)' if modules.re.search('(?i)\\bcolumns\\s*\\(', code) else none) }}
{% endmacro %}
