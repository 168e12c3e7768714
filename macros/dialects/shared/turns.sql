{# What invocations that run at once may all want to create: schemas, and the log. #}

{# Creates a relation's schema if it is missing. Looking first spares users the privilege to create schemas. Given the
   `definitions` of columns, it creates the table too. #}
{% macro _create_if_missing(relation, definitions=none) %}
  {% set traits, statements = sluice._traits(), [] %}
  {% if not adapter.check_schema_exists(relation.database, relation.schema) %}
    {% set schema = relation.without_identifier().include(database=traits.schema_takes_database) %}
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
  {{ return('create table if not exists ' ~ relation ~ ' (\n  ' ~ definitions | join(',\n  ') ~ '\n)' ~ sluice._traits().table_options) }}
{% endmacro %}


{# Runs `create ... if not exists` statements when no other invocation does. If a `table` is given, the last of them
   creates it. #}
{% macro _in_turn(statements, table=none) %}
  {% do adapter.dispatch('create_shared', 'sluice')(statements, table) %}
{% endmacro %}

{% macro default__create_shared(statements, table) %}
  {% do sluice._run_all(statements) %}
{% endmacro %}


{% macro _add_columns(relation, definitions) %}
  {% do adapter.dispatch('add_columns', 'sluice')(relation, definitions) %}
  {% do sluice._commit() %}
{% endmacro %}

{% macro default__add_columns(relation, definitions) %}
  {% for definition in definitions %}
    {% do sluice._run('alter table ' ~ relation ~ ' add column if not exists ' ~ definition) %}
  {% endfor %}
{% endmacro %}
