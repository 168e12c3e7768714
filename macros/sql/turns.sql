{# What invocations that run at once may all want to create: schemas, and the log. #}

{# Creates a relation's schema if it is missing. Looking first spares users the privilege to create schemas. Given the
   `definitions` of columns, it creates the table too. #}
{% macro _create_if_missing(relation, definitions=none) %}
  {% set engine, statements = sluice._engine(), [] %}
  {% if not adapter.check_schema_exists(relation.database, relation.schema) %}
    {% set schema = relation.without_identifier().include(database=engine.schema_takes_database) %}
    {% do statements.append('create schema if not exists ' ~ schema) %}
  {% endif %}
  {% if definitions %}
    {% do statements.append(sluice._create_once_sql(relation, definitions)) %}
  {% endif %}
  {% if statements %}
    {% do sluice._in_turn(statements, relation if definitions else none) %}
    {% do sluice._commit() %}
  {% endif %}
{% endmacro %}


{% macro _create_once_sql(relation, definitions) %}
  {{ return('create table if not exists ' ~ relation ~ ' (\n  ' ~ definitions | join(',\n  ') ~ '\n)' ~ sluice._table_options(relation)) }}
{% endmacro %}


{# Runs `create ... if not exists` statements when no other invocation does. If a `table` is given, the last of them
   creates it. #}
{% macro _in_turn(statements, table=none) %}
  {% set own = sluice._engine().create_shared %}
  {% do sluice[own](statements, table) if own else sluice._run_all(statements) %}
{% endmacro %}


{% macro _add_columns(relation, definitions) %}
  {% set own = sluice._engine().add_columns %}
  {% if own %}
    {% do sluice[own](relation, definitions) %}
  {% else %}
    {% for definition in definitions %}
      {% do sluice._run('alter table ' ~ relation ~ ' add column if not exists ' ~ definition) %}
    {% endfor %}
  {% endif %}
{% endmacro %}
