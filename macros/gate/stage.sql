{# Step 1. Makes the offered rows ready to be judged, and finds out what they will meet. The stage is what
   `_stage_rows` returns, and:
     query           the model's
     columns         the model's: see `_column_roles`. The table gets those that are `published`
     table           the rows that an incremental write finds, with all the model's columns, or none
     table_columns   the columns that the table really has
     stored_types    see `_stored_types`
     quarantine      its `relation`, or none, and its `columns`
     shape           how the model's columns will be held there: see `_shape`
     decisions       their table's `relation` and `columns`, or none
     standing        what those say of this write's rows: see `_standing_decisions`
     obstacles       the problems that keep these rows from having rules #}
{% macro _stage(write, rules, query, call) %}
  {% if sluice._stages_outlast_a_run() and sluice._tickets_of(write.node.unique_id) | length == 1 %}
    {% do sluice._clear_dead_stages(write) %}
  {% endif %}
  {% set table = write.relation if write.mode == 'incremental' else none %}
  {% set quarantine = sluice._own_companion(write.relation, 'quarantine') %}
  {% set held = quarantine if quarantine and quarantine.type == 'table' else none %}
  {% set decided = sluice._own_decisions(write.relation) %}
  {% set others = [table, held, decided] %}
  {% if write.mode == 'view' %}
    {% set staged = sluice._stage_view(query, others, reorders=not sluice._is_plain_filter(rules)) %}
  {% else %}
    {% set add_to = write.replay or decided is not none %}
    {% set staged = sluice._stage_rows(write, call, query, others, sluice._rereads(write, rules), add_to=add_to) %}
  {% endif %}

  {% set table_columns, held_columns, decided_columns = staged.others %}
  {% set usable = decided and sluice._has_decisions_shape(decided_columns) %}
  {% set decisions = {'relation': decided, 'columns': decided_columns} if usable else none %}
  {% set roles = sluice._column_roles(write.node, staged.columns) %}
  {% do sluice._refuse(roles.problems) %}
  {% set found = sluice._table_as_written(write, table, table_columns, staged) if table else {'rows': none, 'columns': []} %}
  {% set may_convert = table or sluice._has_contract(write.node) %}
  {% set checked = sluice._checked_quarantine(write, rules, quarantine, held_columns) %}
  {{ return(dict(
    staged,
    query=query,
    columns=roles.columns,
    published=roles.columns | rejectattr('unpublished') | list,
    obstacles=roles.obstacles + sluice._hidden_column_problems(write.node, staged.columns) + checked.obstacles,
    table=found.rows,
    table_columns=found.columns,
    stored_types=sluice._stored_types(write, roles.columns, found.columns) if may_convert else {},
    quarantine=checked,
    decisions=decisions,
    standing=sluice._standing_at_the_gate(write, rules, decisions) if decisions else none,
    shape=sluice._shape(roles.columns, checked.columns if held else [])
  )) }}
{% endmacro %}


{% macro _hidden_column_problems(node, columns) %}
  {% set problems = [] %}
  {% for column in sluice._hidden_columns(columns, node.alias) %}
    {% do problems.append(sluice._problem(node.name, none, 'its column ' ~ column.name
      ~ " has the name of its table or of an alias in sluice's SQL, "
      ~ 'which this engine would read in its place. Rename it, or leave it out.')) %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# In shadow a model builds as it does without sluice, so no decision applies. A write that `keeps_stored` rows need not
   spare copies of them. #}
{% macro _standing_at_the_gate(write, rules, decisions) %}
  {% set enforced = rules | rejectattr('shadow') | list %}
  {% if write.mode == 'view' or not enforced %}
    {% set reason = 'it is a view' if enforced else 'its rules are in shadow' %}
    {% do sluice._say(write.node.name, none,
      'the decisions in ' ~ decisions.relation.identifier ~ ' are not applied, because ' ~ reason ~ '.') %}
    {{ return(none) }}
  {% endif %}
  {% set standing = sluice._standing_decisions(write.node, decisions, enforced, sluice._new_stage(write, 'standing')) %}
  {% set only_adds = write.mode == 'incremental' and write.strategy.name == 'append' %}
  {{ return(dict(standing, keeps_stored=true) if standing and only_adds else standing) }}
{% endmacro %}


{# The `rows` and the `columns` of the table, as dbt will have changed it before it writes. #}
{% macro _table_as_written(write, table, table_columns, staged) %}
  {% set follows = write.node.config.get('on_schema_change') == 'sync_all_columns' %}
  {% set offered, columns, values = sluice._by_id(staged.columns), [], [] %}
  {% for column in table_columns %}
    {% set type = offered[column.id].type if follows and column.id in offered else column.type %}
    {% set retyped = type != column.type and sluice._converts(column.type, type) %}
    {% do columns.append(dict(column, type=type) if retyped else column) %}
    {% do values.append(sluice._cast(column.quoted, type) ~ ' as ' ~ column.quoted if retyped else column.quoted) %}
  {% endfor %}
  {% set rows = table if columns == table_columns else '(select ' ~ values | join(', ') ~ ' from ' ~ table ~ ')' %}
  {% set added = staged.columns | rejectattr('id', 'in', sluice._by_id(table_columns)) | list %}
  {{ return({'rows': sluice._with_null_columns(rows, added, staged.rows), 'columns': columns}) }}
{% endmacro %}


{# The types to which the write will convert the model's values, by the id of the column. dbt widens a text column that
   is too short, unless a contract fixes it. #}
{% macro _stored_types(write, columns, table_columns) %}
  {% set stored, declared = sluice._by_id(table_columns), sluice._contract_types(write.node) %}
  {% set types = {} %}
  {% for column in columns %}
    {% set type = stored[column.id].type if column.id in stored else declared.get(column.name | lower, column.type) %}
    {% set converted = type != column.type and sluice._converts(column.type, type) %}
    {% if converted and (declared or not sluice._type_family(type) == sluice._type_family(column.type) == 'text') %}
      {% do types.update({column.id: type}) %}
    {% endif %}
  {% endfor %}
  {{ return(types) }}
{% endmacro %}
