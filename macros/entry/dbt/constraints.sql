{# What `apply_constraints` does in a run: at its start, as a post-hook, and at its end. #}

{# dbt's write of these `nodes` may not call sluice before it meets their old constraints. #}
{% macro _make_way_for(nodes) %}
  {% set dispatched, early = not sluice._dispatch_problems(nodes[0]), [] %}
  {% for node in nodes if sluice._materialized(node) in ['incremental', 'seed', 'snapshot'] %}
    {% set calls_in = node.config.materialized == 'incremental'
      and ((dispatched and node.language == 'sql') or 'drop_stale_constraints' in sluice._hooks_of(node, 'pre') | join) %}
    {% set is_rebuilt = node.resource_type != 'snapshot' and sluice._is_refreshed_in_full(node) %}
    {% do early.append(node) if not (calls_in or is_rebuilt or sluice._lacks_a_rule_table(node)) %}
  {% endfor %}
  {% for node in early %}
    {% do sluice._make_way(node) %}
    {% do sluice._commit() %}
  {% endfor %}
{% endmacro %}


{% macro _lacks_a_rule_table(node) %}
  {% for test in sluice._tests_of(node) if test.reads_rule_table %}
    {% for id in test.parents if id in graph.nodes and not sluice._existing(sluice._readable_relation(graph.nodes[id])) %}
      {{ return(true) }}
    {% endfor %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{# `arguments` are those of the running call of the hook. #}
{% macro _constrain_after_the_write(node, arguments) %}
  {% set described = sluice._constrained_table(node, this, says=true) %}
  {% set table = dict(described, hooks=dict(described.hooks, hidden=described.hooks.hidden and described.hooks.calls > 1)) %}
  {% set kind = sluice._materialized(node) %}
  {% set stored = kind in ['table', 'incremental', 'seed', 'snapshot'] %}
  {% if not table.hooks.calls and 'apply_constraints' in pre_hooks | string %}
    {% do sluice._refuse([sluice._problem(node.name, none, 'apply_constraints is among its pre-hooks. Make it a post-hook.')]) %}
  {% endif %}
  {% set wanted = sluice._wanted_constraints(table, [arguments]) %}
  {% set found = sluice._constraints_to_change(table, wanted) if stored else {'obstacle': 'it is a ' ~ kind | replace('_', ' ')} %}
  {% if found.obstacle %}
    {% do sluice._pass_over(table, wanted | map(attribute='rule') | join(', '), found.obstacle) %}
  {% elif wanted or found.own %}
    {% do sluice._reconcile_constraints(table, wanted, found) %}
  {% else %}
    {% do sluice._pass_over(table, none, 'sluice_override has lifted every rule' if sluice._override().every
      else 'it has no test that can be one. That takes a test on single rows which lets no bad row in') %}
  {% endif %}
  {% do sluice._commit_outside_transaction(post_hooks, 'apply_constraints') if stored %}
{% endmacro %}


{% macro _constraints_to_change(table, wanted) %}
  {% set policy = sluice._policy_of(table.node) if wanted and sluice._catalog_has_policies() else none %}
  {{ return({'obstacle': 'Databricks takes no CHECK on a table with a ' ~ policy} if policy else sluice._constraints_on(table)) }}
{% endmacro %}


{% macro _checked_change(table, wanted, found) %}
  {% set compared = sluice._compare_constraints(table, wanted, found) %}
  {% set change = sluice._constraint_change(table, compared, found) %}
  {% if change.error %}
    {% do sluice._fail('sluice: ' ~ sluice._problem(table.node.name, compared.missing | map(attribute='rule') | join(', '),
      'no constraint is made, because a condition cannot be evaluated. ' ~ change.error)) %}
  {% endif %}
  {{ return(change) }}
{% endmacro %}


{% macro _reconcile_constraints(table, wanted, found) %}
  {% set node, change = table.node, sluice._checked_change(table, wanted, found) %}
  {% set rebuilt = sluice._materialized(node) in ['table', 'seed']
    or (node.resource_type == 'model' and sluice._is_refreshed_in_full(node)) %}
  {% set stopgaps = sluice._stopgaps_for_the_lost(table, wanted, found, change) if change.broken and not rebuilt else [] %}
  {% set lasted = found.own if node.resource_type == 'seed' else not rebuilt %}
  {% do sluice._change_constraints(table, dict(change, add=change.add + stopgaps | rejectattr('rows') | list), tell=lasted) %}

  {% set lapsed, errors = rebuilt or stopgaps | selectattr('rows') | list, [] %}
  {% for constraint in change.broken %}
    {% set test, found_text = constraint.test, sluice._breach(constraint) ~ ', so its constraint was not added.' %}
    {% set is_rule = test and test.enforced and not test.defaulted %}
    {% set is_accounted_for = sluice._may_have_waivers(node) if is_rule else sluice._is_tested_now(constraint) %}
    {% if not test or (lapsed and not is_accounted_for) %}
      {% set way_on = ' No test of this command would fail for that, so the model does. Correct the rows upstream. To build the table '
        ~ 'without the constraint, give the test `meta: {constraint: false}`.' if test else ' Correct them upstream.' %}
      {% do errors.append(sluice._problem(node.name, constraint.rule, found_text ~ way_on)) %}
    {% else %}
      {% set way_on = ' Correct them upstream.' if rebuilt else ' Correct or remove them, or run a full refresh.' %}
      {% do log('[WARNING]: sluice: ' ~ sluice._problem(node.name, constraint.rule, found_text ~ way_on), info=true) %}
    {% endif %}
  {% endfor %}
  {% do sluice._fail('sluice: ' ~ errors | join('\n')) if errors %}
{% endmacro %}


{% macro _breach(constraint) %}
  {{ return(sluice._amount(constraint.rows, 'row') ~ ' in the table ' ~ ('breaks it' if constraint.rows == 1 else 'break it')) }}
{% endmacro %}


{# dbt commits nothing for a hook with `transaction: false`. If a hook that may make the same call runs inside the transaction,
   that one does all the work. #}
{% macro _commit_outside_transaction(hooks, name) %}
  {% set inside = [] %}
  {% for hook in hooks if name in hook.sql ~ sluice._macros_called_in(hook.sql, model.package_name) | join %}
    {% do inside.append(hook.transaction) %}
  {% endfor %}
  {% do sluice._commit() if inside and true not in inside %}
{% endmacro %}


{# For the end of a run: names the test behind each of sluice's constraints that an engine's error is about. #}
{% macro _explain_refused_writes(results) %}
  {% for result in sluice._plain_results(results) if result.is_stored and result.status in ['error', 'partial success'] %}
    {% set node, message = graph.nodes[result.id], result.message | lower %}
    {% set names = modules.re.findall('\\bsluice_\\w*_[0-9a-f]{8}\\b', message) %}
    {% set columns = modules.re.findall('(?:null value in column|not null constraint (?:failed|violated for column):) (\\S+)', message) %}
    {% set relation = sluice._node_relation(node) %}
    {% set table = sluice._constrained_table(node, relation, sluice._existing(relation)) if names or columns else none %}
    {% if table and (names or table.hooks.calls) %}
      {% set hash = names[-1][-8:] if names else sluice._not_null_marker(columns[0].split('.')[-1].strip('"`')) %}
      {% do sluice._explain_refused_write(table, names[-1] if names else none, hash) %}
    {% endif %}
  {% endfor %}
{% endmacro %}


{% macro _explain_refused_write(table, name, hash) %}
  {% set node, wanted = table.node, [] if sluice._lacks_a_rule_table(table.node) else sluice._wanted_constraints(table) %}
  {% set behind = wanted | selectattr('hash', 'equalto', hash) | list + wanted | selectattr('marker', 'equalto', hash) | list %}
  {% if behind or '_in_part_' in (name or '') %}
    {% set to_hold = ' To hold such rows and write the others, give its test `on_violation: quarantine`.' %}
    {% set can_hold = behind and behind[0].test and not behind[0].test.action and not sluice._no_gate_because(node) %}
    {% set rule = behind[0].rule if behind else name[7:].split('_in_part_')[0] %}
    {% do sluice._say(node.name, rule, 'its constraint refused the write. Correct the rows upstream.' ~ (to_hold if can_hold else '')) %}
  {% elif name and not (table.hooks.hidden or name.startswith('sluice_source__')) %}
    {% do sluice._say(node.name, none, 'the constraint ' ~ name ~ ' refused the write, and no test asks for it now. To drop it, run: '
      ~ "dbt run-operation sluice.constraints --args '{of: " ~ node.name ~ ", apply: true}'") %}
  {% endif %}
{% endmacro %}
