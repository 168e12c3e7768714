{# Snowflake enforces NOT NULL and CHECK. It stores a constraint's name in upper case. #}

{% macro _snowflake_read_constraints(relation, checks_only) %}
  {% set sql %}
    select constraint_name, check_clause from {{ relation.include(schema=false, identifier=false) }}.information_schema.check_constraints
    where lower(constraint_schema) = {{ sluice._literal(relation.schema | lower) }}
      and lower(constraint_table) = {{ sluice._literal(relation.identifier | lower) }}
  {% endset %}
  {% set found = {'checks': {}, 'not_null': [], 'keys': []} %}
  {% for row in sluice._fetch(sql) %}
    {% do found.checks.update({row.constraint_name | lower: row.check_clause}) %}
  {% endfor %}
  {% for column in ([] if checks_only else sluice._fetch('describe table ' ~ relation)) if column['null?'] == 'N' %}
    {% do found.not_null.append(column.name) %}
    {% do found['keys'].append(column.name) if column['primary key'] == 'Y' %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}


{# A CHECK can be added only without looking at the stored rows. sluice has looked at them. #}
{% macro _snowflake_change_constraints(node, relation, change) %}
  {% set statements = [] %}
  {% for clause in sluice._constraint_clauses(change) %}
    {% do statements.append('alter table ' ~ relation ~ ' ' ~ clause ~ (' enable novalidate' if clause.startswith('add ') else '')) %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}
