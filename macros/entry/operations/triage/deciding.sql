{# What `correct`, `accept` and `discard` have in common: they choose held rows, and record a decision on each. #}

{# Opens the operation, unless there are `problems` with its own arguments or with the common ones. It also has:
     chosen    a query for the held rows that it is about. Decisions go by values, so equal rows are chosen together
     columns   those of the model's that the quarantine keeps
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

  {% set columns = sluice._models_columns(quarantine.columns) | rejectattr('excluded') | list %}
  {% set print = sluice._fingerprint(columns | rejectattr('ignored') | list) %}
  {% set chosen -%}
select * from {{ quarantine.relation }} as _sluice_held
where {{ print }} in (select {{ print }} from {{ quarantine.relation }} as _sluice_held where {{ condition }})
  {%- endset %}
  {{ return(dict(operation, chosen=chosen, columns=columns, reason=sluice._given_text(reason))) }}
{% endmacro %}


{# Records a decision of this `kind` on the chosen rows, and returns their number. `given` has SQL for its own columns. #}
{% macro _record_decision(operation, kind, given={}) %}
  {% set chosen = '(\n' ~ operation.chosen ~ '\n)' %}
  {% if operation.dry_run %}
    {{ return(sluice._count_rows(chosen)) }}
  {% endif %}
  {% set ids = tojson(operation.columns | map(attribute='id') | list) %}
  {% set copies = sluice._stored_copies(operation, ids) %}
  {% set values = dict(given, _sluice_columns=sluice._columns_held_with_sql(operation), _sluice_stored_copies=copies.count) %}
  {% set sql -%}
select {{ sluice._column_list(operation.columns) }}, {{ sluice._own_column_names() | join(', ') }},
  {{ sluice._decision_columns_sql(operation, kind, operation.reason, values) }}
from {{ chosen }} as _sluice_held
{{ copies.join }}
  {%- endset %}
  {% set stage = sluice._operations_stage(operation, 'decided', sql) %}
  {% if stage.rows %}
    {% do sluice._add_stage_to(operation, operation.decisions, stage) %}
  {% endif %}
  {{ return(stage.rows) }}
{% endmacro %}


{# SQL for the JSON list of the columns that a held row came with. It lacks those that the quarantine gained later. #}
{% macro _columns_held_with_sql(operation) %}
  {% set columns = sluice._by_id(operation.columns) %}
  {% set gained = sluice._logged_new_columns(operation.node) | selectattr('name', 'in', columns) | list %}
  {% set seen = sluice._epoch('greatest(_sluice_offered_at, _sluice_quarantined_at)') %}
  {% set sql -%}
case
    {%- for column in gained %}
    {%- set later = gained[loop.index0:] | map(attribute='name') | list %}
    when {{ seen }} < {{ column.moment }} - 0.001{% for id in later %} and {{ columns[id].quoted }} is null{% endfor %}
      then {{ sluice._text(tojson(columns | reject('in', later) | list)) }}
    {%- endfor %}
    when true then {{ sluice._text(tojson(columns | list)) }}
  end
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# A row can be held for being a copy of one that was written. A decision is then on the held copies alone. Returns SQL to
   `count` the table's rows that equal such a row, and the `join` that it needs. #}
{% macro _stored_copies(operation, ids) %}
  {% set rules = sluice._enforced_rules(operation.node) %}
  {% set comparing = rules | selectattr('kind', 'equalto', 'duplicates') | list
    + rules | selectattr('beyond', 'equalto', 'a window') | list %}
  {% set table = operation.table %}
  {% if not comparing or not table.columns %}
    {{ return({'count': 'cast(0 as bigint)', 'join': ''}) }}
  {% endif %}
  {% set prints = sluice._prints_as_stored(operation.columns, ids, table.columns) %}
  {% set join -%}
left join (
  select {{ prints.stored }} as _sluice__stored, count(*) as _sluice__copies from {{ table.relation }} group by 1
) as _sluice_stored on {{ prints.decided }} = _sluice__stored
  {%- endset %}
  {% set count = 'case when ' ~ sluice._breaks_any(comparing, '_sluice_rules') ~ ' then coalesce(_sluice__copies, 0) else 0 end' %}
  {{ return({'count': 'cast(' ~ count ~ ' as bigint)', 'join': join}) }}
{% endmacro %}


{% macro _enforced_rules(node) %}
  {{ return(sluice._rules_of(node) | rejectattr('shadow') | list if sluice._has_rules(node.unique_id) else []) }}
{% endmacro %}


{% macro _no_gate_problem(node) %}
  {{ return(none if sluice._enforced_rules(node)
    else 'it has no enforced rule, so no build would apply the decision. Give it one, such as a `warn` rule.') }}
{% endmacro %}


{# Closes an operation that has `done` something to so many `rows`. The `notes` are shown if there were any. #}
{% macro _close_decision(operation, done, rows, notes) %}
  {% set name, amount = operation.node.name, sluice._amount(rows, 'held row') %}
  {% set excluded = sluice._names_in_meta(operation.node, 'quarantine_exclude') | join(', ') %}
  {% set caveat = 'The decision also holds for any row that differs only in ' ~ excluded ~ ', which `quarantine_exclude` hides.'
    if excluded else none %}
  {% if not rows %}
    {% set outcome = sluice._outcome(name, 0, ['`where` matches no held row, so nothing was ' ~ done ~ '.']) %}
  {% elif operation.dry_run %}
    {% set outcome = sluice._outcome(name, rows, [amount ~ ' would be ' ~ done ~ '.', caveat]) %}
  {% else %}
    {% set headline = done ~ ' ' ~ amount ~ ', as decision ' ~ operation.id ~ '.' %}
    {% set outcome = sluice._outcome(name, rows, [headline] + notes + [caveat], operation.id) %}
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
