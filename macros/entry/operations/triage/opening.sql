{# What every operation on one model does first and last. #}

{# Waits for any write of the model, and finds what sluice keeps for it. Returns the operation:
     node, write    the latter as for a write, so that the operation has stages of its own
     dry_run        whether it only counts
     id             the one under which it is recorded
     table, quarantine, decisions, blocked, dropped    each a `relation` and its `columns`: see `_column_roles`. It has none unless it
                    is a table, and the last four have none unless sluice made them #}
{% macro _open_operation(node, dry_run) %}
  {% set relation, stamp = sluice._node_relation(node), sluice._now() %}
  {% set operation = {
    'node': node,
    'write': {
      'node': node, 'relation': relation, 'batch_id': sluice._operations_batch(stamp), 'stamp': stamp,
      'invocation': invocation_id, 'mode': 'scan', 'replay': false,
      'strategy': sluice._strategy(node) if node.config.materialized in ['incremental', 'snapshot'] else sluice._no_strategy(),
    },
    'dry_run': sluice._boolean(dry_run, '`dry_run`'),
    'id': 'd' ~ local_md5(invocation_id ~ stamp)[:7],
  } %}
  {% do sluice._keep_writes_out(relation) %}
  {% if not operation.dry_run %}
    {% do sluice._drop_operations_stages(operation.write) %}
  {% endif %}
  {% set tables = sluice._tables_of(node) %}
  {% if tables.decisions.columns and '_sluice_basis' not in sluice._by_id(tables.decisions.columns) and not operation.dry_run %}
    {% do tables.update({'decisions': sluice._with_bases(node, tables.decisions, sluice._deciding_rules(node))}) %}
  {% endif %}
  {{ return(dict(operation, **tables)) }}
{% endmacro %}


{# The same for an operation that judges rows or adds them to the quarantine, which it does in the time zone of the model's writes.
   It also has the `own_zone` to go back to. #}
{% macro _open_in_the_models_zone(node, dry_run) %}
  {% set operation = sluice._open_operation(node, dry_run) %}
  {{ return(dict(operation, own_zone=sluice._change_session_zone(sluice._logged_zone(node)))) }}
{% endmacro %}


{% macro _tables_of(node) %}
  {% set relation = sluice._node_relation(node) %}
  {% set names, tables, found = {'table': relation.incorporate(type='table')}, [sluice._existing(relation)], {} %}
  {% for kind in ['quarantine', 'decisions', 'blocked', 'dropped'] %}
    {% do names.update({kind: sluice._companion(relation, kind)}) %}
    {% do tables.append(sluice._own_companion(relation, kind)) %}
  {% endfor %}
  {% set described = [] %}
  {% for table in tables %}
    {% do described.append(table if table and table.type == 'table' else none) %}
  {% endfor %}
  {% for kind, columns in zip(names | list, sluice._describe(described)) %}
    {% set own = kind == 'table' or (sluice._has_decisions_shape(columns) if kind == 'decisions' else sluice._has_held_shape(columns)) %}
    {% do found.update({kind: {'relation': names[kind], 'columns': sluice._column_roles(node, columns).columns if own else []}}) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}


{# Logs the size of the quarantine if the operation has done something, drops its stages and commits. Returns the `outcome`. #}
{% macro _close_operation(operation, outcome) %}
  {% do sluice._change_session_zone(operation.own_zone) if operation.own_zone %}
  {% set quarantine = sluice._own_companion(operation.write.relation, 'quarantine') if outcome.decision else none %}
  {% if quarantine and quarantine.type == 'table' %}
    {% do sluice._log_events([dict(sluice._event_of(operation.node, 'held'), held_records=sluice._count_rows(quarantine))]) %}
  {% endif %}
  {% do sluice._run_all(sluice._drop_stages_sql(operation.write)) %}
  {% do sluice._commit() %}
  {{ return(outcome) }}
{% endmacro %}


{# Stores the rows of `sql` for this operation. Returns the `relation`, its `columns`, and the number of `rows`. #}
{% macro _operations_stage(operation, purpose, sql) %}
  {% set stage = sluice._new_stage(operation.write, purpose) %}
  {% set rows = sluice._count_rows(stage, sluice._try_cast_setup() + sluice._create_stage_sql(stage, sql)) %}
  {{ return({'relation': stage, 'columns': sluice._columns_of(stage), 'rows': rows}) }}
{% endmacro %}


{# A select list of the columns of a decision that this operation takes now. `given` has the SQL for those of its kind. #}
{% macro _decision_columns_sql(operation, kind, reason, given={}) %}
  {% set values = dict(sluice._decision_defaults(), **given) %}
  {% do values.update({
    '_sluice_decision': sluice._text(kind),
    '_sluice_reason': sluice._text(reason) if reason else sluice._null_text(),
    '_sluice_decided_by': sluice._text(sluice._operator()),
    '_sluice_decided_at': sluice._timestamp(operation.write.stamp),
    '_sluice_decision_id': sluice._text(operation.id),
  }) %}
  {% set selected = [] %}
  {% for name, value in values.items() %}
    {% do selected.append(value ~ ' as ' ~ name) %}
  {% endfor %}
  {{ return(selected | join(',\n  ')) }}
{% endmacro %}


{# Adds the rows of a `stage` to one of the operation's copies, which it makes if need be. #}
{% macro _add_stage_to(operation, copy, stage, unless_among=none) %}
  {% do sluice._add_to_copy(operation.node, copy, stage.relation, stage.columns, unless_among) %}
  {% do sluice._note_made(copy.relation) %}
  {% do sluice._grant_copy(operation.write, copy.relation) %}
{% endmacro %}


{# The same for the table of `decisions`, which keeps as they came the times that it widens. #}
{% macro _add_decisions(operation, decisions, stage) %}
  {% set earlier = sluice._keeping_local_times_sql(decisions, stage.columns) %}
  {% set added = sluice._keeping_local_times_sql(stage, decisions.columns) %}
  {% do sluice._run_all(sluice._replace_sql(decisions.relation, decisions.relation, earlier)) if earlier %}
  {% set columns = sluice._column_roles(operation.node, sluice._columns_of(decisions.relation)).columns if earlier else none %}
  {% set table = dict(decisions, columns=columns or decisions.columns) %}
  {% do sluice._add_stage_to(operation, table, sluice._operations_stage(operation, 'local', added) if added else stage) %}
{% endmacro %}


{# Stops the operation for each of the `problems`, which are sentences about its model or none. #}
{% macro _refuse_for(node, problems) %}
  {% do sluice._refuse(sluice._problems_about(node, problems)) %}
{% endmacro %}


{# Why the operation cannot add to its copy of this `kind`, or none. #}
{% macro _copy_problem(operation, kind) %}
  {% set copy = operation[kind] %}
  {% if not copy.columns and (sluice._existing(copy.relation) or sluice._node_stored_as(copy.relation)) %}
    {{ return(copy.relation ~ ' is not a table that sluice made, so sluice leaves it alone. Rename it, or set the var '
      ~ 'sluice_quarantine_schema to keep its tables in another schema.') }}
  {% elif copy.columns and '_sluice_replaces' not in sluice._by_id(copy.columns) %}
    {{ return('its quarantine is from an earlier release of sluice. Build the model once, which brings it up to date.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# Where there are no transactions, a write that is under way may replace the quarantine, and with it the rows that an
   operation has just added. #}
{% macro _running_write_problem(operation) %}
  {% if sluice._stages_outlast_a_run() and sluice._left_stages(operation.write) %}
    {{ return('a build of it is running, or was stopped half-way. Wait for it, or build the model, and then try again.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}
