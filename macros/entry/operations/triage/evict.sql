{# Rows go into the quarantine before they leave the table, so that none is ever in neither. If the operation stops in
   between, running it again finishes the job. #}
{% macro _evict(model=none, reason=none, dry_run=false) %}
  {% set node = sluice._model_named(model) %}
  {% set rules = sluice._deciding_rules(node) | selectattr('keeps') | rejectattr('gate_only') | list %}
  {% set excluded, policy = sluice._names_in_meta(node, 'quarantine_exclude') | join(', '), sluice._policy_of(node) %}
  {% do sluice._refuse_for(node, [
    sluice._reason_problem(reason),
    none if node.config.materialized in ['table', 'incremental'] else 'rows can be evicted only from a table or an incremental model.',
    none if rules else 'it has no `quarantine` rule that its stored rows can be judged by.',
    'the quarantine does not keep ' ~ excluded ~ ', so evicting a row would destroy that. Build the model with --full-refresh, or '
      ~ 'lift `quarantine_exclude` first.' if excluded,
    'it has a ' ~ policy ~ ', so sluice may not see the rows as they are stored. Build the model with --full-refresh.' if policy,
  ]) %}
  {% if var('sluice_quarantine_schema', none) and not sluice._boolean(dry_run, '`dry_run`') %}
    {% do sluice._create_if_missing(sluice._companion(sluice._node_relation(node), 'quarantine')) %}
  {% endif %}
  {% set operation = sluice._open_in_the_models_zone(node, dry_run) %}
  {% do sluice._refuse_for(node, [
    none if operation.table.columns else 'it has no table yet. Build it first.',
    sluice._copy_problem(operation, 'quarantine'),
    sluice._copy_problem(operation, 'decisions'),
    sluice._running_write_problem(operation),
  ]) %}

  {% set judged = sluice._stored_rows_judged(operation, rules) %}
  {% set changes = none if operation.dry_run else sluice._operations_stage(operation, 'judged', judged).relation %}
  {% set leaving = '(select * from ' ~ (changes or '(\n' ~ judged ~ '\n)') ~ ' as _sluice_judged where not _sluice__stays)' %}
  {% set rows = sluice._count_rows(leaving, sluice._try_cast_setup()) %}
  {% if not rows %}
    {% set outcome = sluice._outcome(node.name, 0, ['no stored row breaks a `quarantine` rule, so nothing was evicted.']) %}
  {% elif operation.dry_run %}
    {% set headline = sluice._amount(rows, 'stored row') ~ ' would move to the quarantine.' %}
    {% set outcome = sluice._outcome(node.name, rows, [headline, sluice._keepers_of_evicted_rows(node)]) %}
  {% else %}
    {% do sluice._move_to_quarantine(operation, changes, sluice._given_text(reason)) %}
    {% set moved = 'moved ' ~ sluice._amount(rows, 'stored row') ~ ' to the quarantine, as decision ' ~ operation.id ~ '.' %}
    {% set outcome = sluice._outcome(node.name, rows, [moved, sluice._keepers_of_evicted_rows(node)], operation.id) %}
  {% endif %}
  {{ return(sluice._close_operation(operation, outcome)) }}
{% endmacro %}


{# A sentence on the models downstream that an ordinary build would not rid of the rows, or none. #}
{% macro _keepers_of_evicted_rows(node) %}
  {% set pipeline, names = sluice._pipeline(), [] %}
  {% for id in sluice._reached([node.unique_id], pipeline.children) | sort if id in pipeline.incremental %}
    {% do names.append(graph.nodes[id].name) %}
  {% endfor %}
  {% set advice = 'Incremental models downstream keep what they have read. Build them with --full-refresh: ' %}
  {{ return(advice ~ names | join(', ') ~ '.' if names else none) }}
{% endmacro %}


{# A query for the table's rows that break one of `rules` and have no waiver, and for the rows that equal those. It has what
   `_swap_sql` takes, and `_sluice__broken`. #}
{% macro _stored_rows_judged(operation, rules) %}
  {% set node, table, evicting = operation.node, operation.table, [] %}
  {% for rule in rules %}
    {% do evicting.append(dict(rule, action='quarantine')) %}
  {% endfor %}
  {% set stored = sluice._stored_source(evicting, node, table.relation, sluice._standing_decisions(node, operation.decisions, rules)) %}
  {% set name = stored.source.name %}
  {% set numbers = sluice._copy_numbers(table.columns, name) | join(', ') %}
  {% set numbered = '(select *, ' ~ numbers ~ ' from ' ~ stored.source.rows ~ ' as ' ~ name ~ ')' %}
  {% set sql -%}
select {{ sluice._column_list(table.columns) }}, _sluice__broken,
  _sluice__print as _sluice__mark, '' as _sluice__bucket, _sluice__fate is null as _sluice__stays
from (
  select *, count(_sluice__fate) over (partition by _sluice__print) as _sluice__leaving
  from (
{{ sluice._judged_sql(operation.write, stored.rules, dict(stored.source, rows=numbered, numbered=true)) }}
  ) as _sluice_judged
) as _sluice_judged
where _sluice__leaving > 0
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{% macro _move_to_quarantine(operation, changes, reason) %}
  {% set write, table = operation.write, operation.table %}
  {# A stored row is older than any held version of its key. #}
  {% set long_ago = sluice._timestamp('1970-01-01 00:00:00') %}
  {% set invocation = sluice._literal(write.invocation) %}
  {% set stamp = sluice._timestamp(write.stamp) %}
  {% set own = sluice._own_columns_sql('_sluice__broken', invocation, stamp, 'null', long_ago) %}
  {% set leaving = 'select ' ~ sluice._column_list(table.columns) ~ ', ' ~ own ~ '\nfrom ' ~ changes ~ ' where not _sluice__stays' %}
  {% set held = sluice._operations_stage(operation, 'held', leaving) %}
  {# An equal held row is this very one if the model has a key, or if an eviction that stopped half-way may have added it. #}
  {% set same_row = 'true' if write.strategy.versions_by
    else '_sluice_offered_at = ' ~ long_ago if sluice._stages_outlast_a_run() else none %}
  {% do sluice._add_stage_to(operation, operation.quarantine, held, same_row) %}

  {% set record = 'select *,\n  ' ~ sluice._decision_columns_sql(operation, 'evict', reason) ~ '\nfrom ' ~ held.relation %}
  {% do sluice._add_decisions(operation, operation.decisions, sluice._operations_stage(operation, 'decided', record)) %}
  {% do sluice._run_all(sluice._swap_sql(write, table.relation, table.columns, "''", 'select * from ' ~ changes)) %}
{% endmacro %}
