{# A discarded row is put back before the undo is recorded. If the operation stops in between, the discard still stands. #}
{% macro _undo(model=none, decision=none, reason=none, dry_run=false) %}
  {% set node, id = sluice._model_named(model), sluice._given_text(decision) | lower %}
  {% set missing = '`decision` is missing. Give the id that the operation printed, which is its _sluice_decision_id.' %}
  {% do sluice._refuse_for(node, [none if id else missing]) %}
  {% set operation = sluice._open_in_the_models_zone(node, dry_run) %}
  {% set found = sluice._decision_to_undo(operation, id) %}
  {% set what = 'decision ' ~ id ~ ' to ' ~ found.kind ~ ' ' ~ sluice._amount(found.rows, 'row') %}
  {% if found.kind == 'discard' %}
    {% do sluice._refuse_for(node, [sluice._copy_problem(operation, 'quarantine'), sluice._running_write_problem(operation)]) %}
  {% endif %}
  {% if operation.dry_run %}
    {{ return(sluice._close_operation(operation, sluice._outcome(node.name, found.rows, [what ~ ' would be undone.']))) }}
  {% endif %}

  {% set columns = operation.decisions.columns | selectattr('id', 'in', found.column_ids) | list %}
  {% set selected = 'select ' ~ sluice._column_list(columns) ~ ', ' ~ sluice._own_column_names() | join(', ') %}
  {% set decisions = sluice._in_this_zone(operation.decisions.relation, sluice._with_local_columns(operation.decisions.columns)) %}
  {% set rows = '\nfrom ' ~ decisions ~ ' as _sluice_undone where _sluice_decision_id = ' ~ sluice._literal(id) %}
  {% if found.kind == 'discard' %}
    {% do sluice._add_stage_to(operation, operation.quarantine, sluice._operations_stage(operation, 'held', selected ~ rows), 'true') %}
  {% endif %}
  {% set given = {'_sluice_undoes': sluice._text(id), '_sluice_columns': '_sluice_columns'} %}
  {% set record = selected ~ ',\n  ' ~ sluice._decision_columns_sql(operation, 'undo', sluice._given_text(reason), given) ~ rows %}
  {% do sluice._add_decisions(operation, operation.decisions, sluice._operations_stage(operation, 'decided', record)) %}

  {% set lines = ['undid ' ~ what ~ ', as decision ' ~ operation.id ~ '.', sluice._after_undoing(node, found.kind)] %}
  {{ return(sluice._close_operation(operation, sluice._outcome(node.name, found.rows, lines, operation.id))) }}
{% endmacro %}


{# The decision's `kind`, its `column_ids` and the number of its `rows`, or an error if it cannot be undone. #}
{% macro _decision_to_undo(operation, id) %}
  {% set sql %}
    select _sluice_decision as kind, _sluice_undoes as undoes, _sluice_columns as column_ids, count(*) as decided
    from {{ operation.decisions.relation }}
    where {{ sluice._literal(id) }} in (_sluice_decision_id, _sluice_undoes)
    group by _sluice_decision, _sluice_undoes, _sluice_columns
  {% endset %}
  {% set found = sluice._fetch(sql) if operation.decisions.columns else [] %}
  {% if not found %}
    {% set problem = 'it has no decision ' ~ tojson(id)
      ~ '. The ids are in the column _sluice_decision_id of ' ~ operation.decisions.relation ~ '.' %}
  {% elif found | selectattr('undoes', 'equalto', id) | list %}
    {% set problem = 'decision ' ~ id ~ ' is undone already.' %}
  {% elif found[0].kind not in ['correct', 'accept', 'discard'] %}
    {% set problem = 'decision ' ~ id ~ ' is an ' ~ found[0].kind ~ ', which cannot be undone. ' ~ {
      'evict': 'To have the rows written again, correct or accept them.',
      'erase': 'sluice has no copy of the rows.',
      'undo': 'Take the first decision again.',
    }[found[0].kind] %}
  {% else %}
    {% set ids = [] %}
    {% for group in found %}
      {% do ids.extend(fromjson(group.column_ids)) %}
    {% endfor %}
    {{ return({'kind': found[0].kind, 'column_ids': ids, 'rows': found | map(attribute='decided') | map('int') | sum}) }}
  {% endif %}
  {% do sluice._refuse_for(operation.node, [problem]) %}
{% endmacro %}


{% macro _after_undoing(node, kind) %}
  {% if kind == 'discard' %}
    {{ return('The rows are back in the quarantine.') }}
  {% elif node.config.materialized == 'table' %}
    {{ return('It takes effect in the next build.') }}
  {% endif %}
  {% set ways = 'the model is built with --full-refresh' ~ (' or you run sluice.evict' if kind == 'accept' else '') %}
  {% set ending = '.' if node.resource_type == 'snapshot' else ', until ' ~ ways ~ '.' %}
  {{ return('A row that a build has written already stays in the table' ~ ending) }}
{% endmacro %}
