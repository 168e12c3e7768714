{# Step 1. Makes the offered rows ready to be judged, and finds out what they will meet. The stage is what
   `_stage_rows` returns, and:
     query           the model's
     columns         the model's: see `_column_roles`
     table           the rows that an incremental write finds, with all the model's columns, or none
     table_columns   the columns that the table really has
     stored_types    see `_stored_types`
     quarantine      its `relation`, or none, and its `columns` #}
{% macro _stage(write, rules, query, call) %}
  {% if sluice._tickets_of(write.node.unique_id) | length == 1 %}
    {% do sluice._clear_dead_stages(write) %}
  {% endif %}
  {% set table = write.relation if write.mode == 'incremental' else none %}
  {% set quarantine = sluice._own_companion(write.relation, 'quarantine') %}
  {% set held = quarantine if quarantine and quarantine.type == 'table' else none %}
  {% if write.mode == 'view' %}
    {% set staged = sluice._stage_view(query, [table, held], reorders=not sluice._is_plain_filter(rules)) %}
  {% else %}
    {% set staged = sluice._stage_rows(write, call, query, [table, held], sluice._rereads(write, rules), add_to=write.replay) %}
  {% endif %}

  {% set table_columns, held_columns = staged.others %}
  {% set roles = sluice._column_roles(write.node, staged.columns) %}
  {% do sluice._refuse(roles.problems) %}
  {% set new_columns = roles.columns | rejectattr('id', 'in', sluice._by_id(table_columns)) | list %}
  {{ return(dict(
    staged,
    query=query,
    columns=roles.columns,
    table=sluice._with_null_columns(table, new_columns, staged.rows) if table else none,
    table_columns=table_columns,
    stored_types=sluice._stored_types(write, roles.columns, table_columns),
    quarantine=sluice._checked_quarantine(write, rules, quarantine, held_columns)
  )) }}
{% endmacro %}


{# The types to which the write will convert numbers and times, by the id of the column. That may round them. A table
   that follows the model's types converts nothing. #}
{% macro _stored_types(write, columns, table_columns) %}
  {% set follows = write.node.config.get('on_schema_change') == 'sync_all_columns' %}
  {% set stored, declared = sluice._by_id(table_columns), sluice._contract_types(write.node) %}
  {% set types = {} %}
  {% for column in columns %}
    {% set type = stored[column.id].type if column.id in stored and not follows else declared.get(column.name | lower) %}
    {% if type and type | lower != column.type | lower %}
      {% set family = sluice._type_family(type) %}
      {% if family in ['number', 'time'] and family == sluice._type_family(column.type) %}
        {% do types.update({column.id: type}) %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}
