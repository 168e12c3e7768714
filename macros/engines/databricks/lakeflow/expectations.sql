{# The rules of a streaming table or a materialized view, as Lakeflow expectations. #}

{# A model's `rules`, their `clauses`, and a `mark` that changes when any clause does and is empty with no rules. #}
{% macro _expectations_of(node) %}
  {% set rules = sluice._rules_of(node) | sort(attribute='name') if sluice._has_rules(node.unique_id) else [] %}
  {% do sluice._refuse(sluice._problems_about(node, sluice._native_rule_problems(rules))) %}
  {% set clauses = [] %}
  {% for rule in rules %}
    {% set response = {'drop': ' ON VIOLATION DROP ROW', 'fail': ' ON VIOLATION FAIL UPDATE'}.get(rule.action, '') %}
    {% do clauses.append('CONSTRAINT ' ~ sluice._quoted(rule.name) ~ ' EXPECT (' ~ sluice._expected(rule) ~ ')' ~ response) %}
  {% endfor %}
  {{ return({'rules': rules, 'clauses': clauses, 'mark': local_md5(clauses | join('\n'))[:16] if clauses else ''}) }}
{% endmacro %}


{# SQL that is true for a good row, and never NULL. #}
{% macro _expected(rule) %}
  {% set violation = sluice._without_comments(rule.violation) %}
  {{ return(violation['not ' | length:] if violation.startswith('not coalesce(') else 'not (' ~ violation ~ ')') }}
{% endmacro %}


{# The adapter does not read a table's expectations back, so their mark is kept in this table property. #}
{% macro _mark_property() %}
  {{ return('sluice.expectations') }}
{% endmacro %}


{# The mark that a model's table had when this invocation first looked. #}
{% macro _declared_mark(node) %}
  {% set key = 'declared:' ~ node.unique_id %}
  {% if sluice._recall(key) is none %}
    {% set properties = sluice._fetch('show tblproperties ' ~ sluice._node_relation(node).render()) %}
    {% do sluice._remember(key, properties | selectattr('key', 'equalto', sluice._mark_property()) | map(attribute='value') | join) %}
  {% endif %}
  {{ return(sluice._recall(key)) }}
{% endmacro %}


{# `ddl` with the typed `columns`, then the expectations, then the keys that it had, and with the mark. #}
{% macro _with_expectations(ddl, columns, expectations) %}
  {% set parts = sluice._ddl_parts(ddl) %}
  {% set typed = columns | map(attribute='text') | list %}
  {% set items = typed + expectations.clauses + parts['items'] | reject('in', typed) | list %}
  {{ return(parts.before ~ ' (\n    ' ~ items | join(',\n    ') ~ '\n  )\n'
    ~ sluice._with_properties(parts.after, {sluice._mark_property(): expectations.mark})) }}
{% endmacro %}
