{# `__blocked` has the rows that stopped the last write, in the shape of a quarantine. #}

{# Stores the rows of the query `rows`. Returns the table, or none if its name is taken by something of the user's. One
   run may block several batches, and the table then has the rows of them all. #}
{% macro _store_blocked_rows(write, rows) %}
  {% set relation = sluice._companion(write.relation, 'blocked') %}
  {% set state = sluice._recall('blocked:' ~ write.node.unique_id) %}
  {% set existing = sluice._existing(relation) %}
  {% if sluice._node_stored_as(relation) or (existing and not state and not sluice._own_blocked_table(write)) %}
    {{ return(none) }}
  {% elif state == 'stored' %}
    {% do sluice._run('insert into ' ~ relation ~ '\n' ~ rows) %}
  {% else %}
    {% do sluice._run_all(sluice._replace_sql(relation, existing, rows)) %}
    {% do sluice._remember('blocked:' ~ write.node.unique_id, 'stored') %}
    {% do sluice._grant_copy(write, relation) %}
  {% endif %}
  {{ return(relation) }}
{% endmacro %}


{# The statements that remove an earlier run's `__blocked`, after a write that succeeded. #}
{% macro _clear_blocked_rows_sql(write) %}
  {% set key = 'blocked:' ~ write.node.unique_id %}
  {% set relation = none if sluice._recall(key) else sluice._own_blocked_table(write) %}
  {% do sluice._remember(key, 'cleared') if relation %}
  {{ return(sluice._discard_sql(relation) if relation else []) }}
{% endmacro %}


{% macro _own_blocked_table(write) %}
  {% set relation = sluice._earlier_companion(write.relation, 'blocked') %}
  {{ return(relation if relation and relation.type == 'table' and sluice._has_held_shape(sluice._columns_of(relation)) else none) }}
{% endmacro %}
