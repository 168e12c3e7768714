{# A CHECK is a table property. dbt-spark also runs on open-source Delta, which cannot set NOT NULL on a column or show
   a table's DDL. There the CHECK that goes with a NOT NULL stands alone, and no column's nullability is touched. #}

{% macro _spark_read_constraints(relation, checks_only) %}
  {% set properties = sluice._fetch('show tblproperties ' ~ relation.render()) %}
  {% set found = {'checks': {}, 'not_null': [], 'obstacle': none} %}
  {% if 'delta.minWriterVersion' not in properties | map(attribute='key') | list %}
    {% do found.update({'obstacle': 'it is not a Delta table'}) %}
  {% elif target.type == 'databricks' and not checks_only %}
    {% set ddl = sluice._fetch('show create table ' ~ relation.render())[0].values() | first %}
    {% do found.not_null.extend(sluice._ddl_columns(ddl) | selectattr('not_null') | map(attribute='name') | list) %}
  {% endif %}
  {% for row in properties if row.key.startswith('delta.constraints.') %}
    {% do found.checks.update({row.key['delta.constraints.' | length:]: none if '(redacted)' in row.value else row.value}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}


{# Under a contract, each incremental run of dbt-databricks lifts any NOT NULL that the contract lacks. So there too
   the CHECK stands alone. #}
{% macro _spark_change_constraints(relation, drop, add) %}
  {% set adapter_decides = model.config.materialized == 'incremental' and model.config.contract.enforced %}
  {% for clause in sluice._constraint_clauses(drop, add) %}
    {% if not clause.startswith('alter column') or (target.type == 'databricks' and not adapter_decides) %}
      {% do sluice._run('alter table ' ~ relation ~ ' ' ~ sluice._without_doubled_quotes(clause)) %}
    {% endif %}
  {% endfor %}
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
