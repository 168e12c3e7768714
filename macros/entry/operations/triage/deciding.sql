{# What `correct`, `accept` and `discard` have in common: they choose held rows, and record a decision on each. #}

{# Opens the operation, unless there are `problems` with its own arguments or with the common ones. It also has:
     chosen    a query for the held rows that it is about. Rows that are equal are chosen together, and `others` has the rest
     columns   those of the model's that the quarantine keeps: see `_with_run_columns`
     rules     see `_deciding_rules`
     reason    as text #}
{% macro _open_decision(node, where, reason, dry_run, problems=[]) %}
  {% do sluice._refuse_for(node, [sluice._expression_problem('`where`', where), sluice._reason_problem(reason)] + problems) %}
  {% if node.config.materialized == 'view' %}
    {% do sluice._refuse_for(node, ['it is a view, which stores no rows to decide on. Make it a table, or correct its source.']) %}
  {% endif %}
  {% set operation = sluice._open_operation(node, dry_run) %}
  {% set quarantine, condition = operation.quarantine, sluice._condition(where) %}
  {% do sluice._refuse_for(node, [sluice._copy_problem(operation, 'quarantine'), sluice._copy_problem(operation, 'decisions')]) %}
  {% if not quarantine.columns %}
    {% do sluice._refuse_for(node, ['it has no quarantine. A build makes one for a model that has a `quarantine` rule.']) %}
  {% endif %}
  {% do sluice._refuse_for(node, [sluice._running_problem('`where`', condition, quarantine.relation, quarantine.columns)]) %}
  {% set made = sluice._run_columns(node, node.raw_code) + sluice._logged_run_columns(node) | map('lower') | list %}
  {% set columns = sluice._with_run_columns(node, sluice._models_columns(quarantine.columns) | rejectattr('excluded') | list, made) %}
  {% do sluice._refuse_for(node, [sluice._why_rows_are_not_known_again(columns)]) %}
  {% set print = sluice._fingerprint(columns | rejectattr('ignored') | list) %}
  {% set rows = 'select * from ' ~ quarantine.relation ~ ' as _sluice_held\nwhere ' ~ print ~ ' <in> (select ' ~ print
    ~ ' from ' ~ quarantine.relation ~ ' as _sluice_held where ' %}
  {{ return(dict(
    operation, chosen=rows | replace('<in>', 'in') ~ condition ~ ')', others=rows | replace('<in>', 'not in') ~ condition ~ ')',
    columns=columns, rules=sluice._deciding_rules(node), reason=sluice._given_text(reason)
  )) }}
{% endmacro %}


{# Records a decision of this `kind` on the chosen rows, and returns their number. `given` has SQL for its own columns, and `reads`
   the ids of the columns that a correction reads. #}
{% macro _record_decision(operation, kind, given, reads=[]) %}
  {% set values = dict(sluice._decision_defaults(), **given) %}
  {% set rows -%}
(
select *, {{ values._sluice_waives }} as _sluice_waives, {{ values._sluice_changes }} as _sluice_changes from (
{{ operation.chosen }}
) as _sluice_held
)
  {%- endset %}
  {% set basis = sluice._basis_of_chosen(operation, kind, rows, reads) %}
  {% if operation.dry_run %}
    {{ return(sluice._count_rows(rows)) }}
  {% endif %}
  {% set copies = sluice._stored_copies(operation) %}
  {% set own = dict(given, _sluice_columns=sluice._came_with_sql(operation), _sluice_stored_copies=copies.count, _sluice_basis=basis) %}
  {% set sql -%}
select {{ sluice._column_list(operation.columns) }}, {{ sluice._own_column_names() | join(', ') }},
  {{ sluice._decision_columns_sql(operation, kind, operation.reason, own) }}
from {{ rows }} as _sluice_held
{{ copies.join }}
  {%- endset %}
  {% set stage = sluice._operations_stage(operation, 'decided', sql) %}
  {% if stage.rows %}
    {% do sluice._add_decisions(operation, operation.decisions, stage) %}
  {% endif %}
  {{ return(stage.rows) }}
{% endmacro %}


{# Closes an operation that has `done` something to so many `rows`. The `notes` are shown if there were any. #}
{% macro _close_decision(operation, done, rows, notes) %}
  {% set name, amount = operation.node.name, sluice._amount(rows, 'held row') %}
  {% if not rows %}
    {% set outcome = sluice._outcome(name, 0, ['`where` matches no held row, so nothing was ' ~ done ~ '.']) %}
  {% elif operation.dry_run %}
    {% set outcome = sluice._outcome(name, rows, [amount ~ ' would be ' ~ done ~ '.']) %}
  {% else %}
    {% set outcome = sluice._outcome(name, rows, [done ~ ' ' ~ amount ~ ', as decision ' ~ operation.id ~ '.'] + notes, operation.id) %}
  {% endif %}
  {{ return(sluice._close_operation(operation, outcome)) }}
{% endmacro %}


{# When a corrected or an accepted row comes before the gate again. #}
{% macro _when_it_takes_effect(node) %}
  {% set strategy = sluice._strategy(node) if node.config.materialized == 'incremental' else none %}
  {% if not strategy %}
    {{ return('It takes effect in the next build.') }}
  {% elif sluice._offers_decided_rows(node, strategy) %}
    {{ return('It takes effect in the next build, which says so if a row cannot be written safely.') }}
  {% endif %}
  {{ return('It takes effect when a build offers the rows again, because this model cannot write rows from its quarantine.') }}
{% endmacro %}


{# The model's rules that judge single rows, in shadow or not. #}
{% macro _deciding_rules(node) %}
  {{ return(sluice._rules_of(node) | rejectattr('kind', 'equalto', 'table') | list if sluice._has_rules(node.unique_id) else []) }}
{% endmacro %}
