{# Two tables have rows of a model's last write alone, in the shape of a quarantine. `__blocked` has those that stopped it.
   `__dropped` has those that it dropped, if a rule that they break stores its failures. #}

{# Stores the rows of the query `rows` in the table of this `kind`. Returns the table, or none if its name is taken by something of
   the user's. One run may have several batches, and the table then has the rows of them all. #}
{% macro _store_rows_of_the_write(write, kind, rows) %}
  {% set relation, key = sluice._companion(write.relation, kind), 'last_write:' ~ write.node.unique_id ~ ':' ~ kind %}
  {% set state, existing = sluice._recall(key), sluice._existing(relation) %}
  {% if sluice._node_stored_as(relation) or (existing and not state and not sluice._own_rows_of_a_write(write.relation, kind)) %}
    {{ return(none) }}
  {% elif state == 'stored' %}
    {% do sluice._run('insert into ' ~ relation ~ '\n' ~ rows) %}
  {% else %}
    {% do sluice._run_all(sluice._replace_sql(relation, existing, rows)) %}
    {% do sluice._remember(key, 'stored') %}
    {% do sluice._grant_copy(write, relation) %}
  {% endif %}
  {{ return(relation) }}
{% endmacro %}


{# Once a write has landed, keeps the rows that it dropped for the tests that store their failures. #}
{% macro _keep_dropped_rows(write, stage, judgement, verdicts) %}
  {% set storing = verdicts | selectattr('failed') | map(attribute='rule') | selectattr('test.stores') | rejectattr('shadow') | list %}
  {% set dropped = "_sluice__fate = 'drop' and " ~ sluice._breaks_any(storing) %}
  {% set rows = sluice._withheld_rows_sql(dict(write, mode='full'), stage, judgement, dropped) if storing else none %}
  {% set table = sluice._store_rows_of_the_write(write, 'dropped', rows) if rows else none %}
  {% do sluice._note_made(table) if table %}
{% endmacro %}


{# The statements that remove an earlier run's rows, after a write that succeeded. A view of a test's failures may read their
   tables, so for a model with such a test those are only emptied. #}
{% macro _clear_last_write_sql(write) %}
  {% set statements, is_read = [], sluice._tests_of(write.node) | selectattr('stores', 'equalto', 'view') | list %}
  {% for kind in ['blocked', 'dropped'] %}
    {% set key = 'last_write:' ~ write.node.unique_id ~ ':' ~ kind %}
    {% set relation = none if sluice._recall(key) else sluice._own_rows_of_a_write(write.relation, kind) %}
    {% do sluice._remember(key, 'cleared') if relation %}
    {% do statements.extend(sluice._delete_sql(relation) if is_read else sluice._discard_sql(relation)) if relation %}
    {% do adapter.cache_dropped(relation) if relation and not is_read %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}


{% macro _own_rows_of_a_write(table, kind) %}
  {% set relation = sluice._own_companion(table, kind) %}
  {{ return(relation if relation and relation.type == 'table' and sluice._has_held_shape(sluice._columns_of(relation)) else none) }}
{% endmacro %}
