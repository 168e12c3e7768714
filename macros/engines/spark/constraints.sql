{# A CHECK is a table property. dbt-spark also runs on open-source Delta, which cannot set NOT NULL on a column or show
   a table's DDL. There the CHECK that goes with a NOT NULL stands alone, and no column's nullability is touched. #}

{% macro _spark_read_constraints(relation, checks_only) %}
  {% set properties = sluice._fetch('show tblproperties ' ~ relation.render()) %}
  {% set found = {'checks': {}, 'not_null': [], 'keys': []} %}
  {% if 'delta.minWriterVersion' not in properties | map(attribute='key') | list %}
    {% do found.update({'obstacle': 'it is not a Delta table'}) %}
  {% elif target.type == 'databricks' and not checks_only %}
    {% set ddl = sluice._fetch('show create table ' ~ relation.render())[0].values() | first %}
    {% do found.not_null.extend(sluice._ddl_columns(ddl) | selectattr('not_null') | map(attribute='name') | list) %}
    {% set key = modules.re.findall('(?i)\\bprimary key \\(([^)]*)\\)', ddl) | join(',') %}
    {% do found['keys'].extend(sluice._unquoted(key.split(','))) %}
  {% endif %}
  {% for row in properties if row.key.startswith('delta.constraints.') %}
    {% do found.checks.update({row.key['delta.constraints.' | length:]: none if '(redacted)' in row.value else row.value}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}


{# Under a contract, each incremental run of dbt-databricks lifts any NOT NULL that the contract lacks. So there too
   the CHECK stands alone. #}
{% macro _spark_change_constraints(node, relation, change) %}
  {% set adapter_decides, statements = node.config.get('materialized') == 'incremental' and sluice._has_contract(node), [] %}
  {% for clause in sluice._constraint_clauses(change) %}
    {% if not clause.startswith('alter column') or (target.type == 'databricks' and not adapter_decides) %}
      {% do statements.append('alter table ' ~ relation ~ ' ' ~ sluice._without_doubled_quotes(clause)) %}
    {% endif %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}


{# Delta takes a CHECK as a property of a new table, and enforces it on the rows that fill that table. #}
{% macro _spark_create_with_checks(statement, checks) %}
  {% set properties = {} %}
  {% for check in checks %}
    {% do properties.update({'delta.constraints.' ~ check.name: sluice._without_doubled_quotes(check.condition)}) %}
  {% endfor %}
  {% set is_delta = modules.re.match('(?i)\\s*create or replace table \\S+\\s+using delta\\b', statement) %}
  {{ return(none if not is_delta else sluice._with_properties(statement, properties) if checks else statement) }}
{% endmacro %}


{# Each ALTER COLUMN is a commit that has the column as it then is. One that changed nothing has set NOT NULL again. #}
{% macro _spark_not_null_set_again(relation, column, name) %}
  {% set changes, named = [], '"name\\\\?":\\s*\\\\?"' ~ modules.re.escape(column) ~ '\\\\?"' %}
  {% for commit in sluice._fetch('describe history ' ~ relation.render()) | sort(attribute='version') %}
    {% set parameters = commit.operationparameters | string %}
    {% set is_a_change = commit.operation.startswith('CHANGE COLUMN') and modules.re.search(named, parameters) %}
    {% do changes.append(parameters) if is_a_change else changes.clear() if name[-8:] in parameters or 'TABLE' in commit.operation %}
  {% endfor %}
  {{ return(changes | unique(case_sensitive=true) | list | length < changes | length) }}
{% endmacro %}


{# Delta reads a CHECK with a parser of its own, to which 'chef''s' is two strings. Newer Sparks read it as one with an
   apostrophe, so the engine is asked what it means, and that is written in a way that both agree on. #}
{% macro _without_doubled_quotes(sql) %}
  {% set pieces = [] %}
  {% for _, piece in sluice._sql_pieces(sql) %}
    {% set doubled = piece[0] == "'" and "''" in piece[1:-1] %}
    {% do pieces.append(sluice._literal(sluice._fetch("select '<' || " ~ piece ~ ' as meant')[0].meant[1:]) if doubled else piece) %}
  {% endfor %}
  {{ return(pieces | join) }}
{% endmacro %}
