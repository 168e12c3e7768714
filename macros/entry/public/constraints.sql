{% macro apply_constraints(not_null=[], checks={}) %}
  {% if not sluice._building() or model.resource_type != 'model' or model.config.materialized in ['view', 'ephemeral'] %}
    {{ return('') }}
  {% endif %}
  {% set node = graph.nodes[model.unique_id] %}
  {% set wanted = sluice._wanted_constraints(node, [{'not_null': not_null, 'checks': checks}], say=true) %}
  {% set stored = node.config.materialized in ['table', 'incremental'] %}
  {% set policy = sluice._policy_of(node) if stored and wanted and sluice._catalog_has_policies() else none %}
  {% set found = {'obstacle': 'Databricks takes no CHECK on a table with a ' ~ policy} if policy
    else sluice._constraints_on(this) if stored else {'obstacle': 'it is a ' ~ node.config.materialized} %}
  {% if not found.obstacle %}
    {% do sluice._reconcile_constraints(node, wanted, found) %}
  {% elif wanted %}
    {% do sluice._pass_over(node, wanted | map(attribute='rule') | join(', '), found.obstacle) %}
  {% endif %}
  {% do sluice._commit_outside_transaction(post_hooks, 'apply_constraints') if stored %}
  {{ return('') }}
{% endmacro %}


{% macro drop_stale_constraints() %}
  {% if sluice._building() and model.resource_type == 'model' and model.config.materialized == 'incremental' and is_incremental() %}
    {% do sluice._drop_stale_constraints(graph.nodes[model.unique_id], sluice._without_final_semicolon(compiled_code)) %}
    {% do sluice._commit_outside_transaction(pre_hooks, 'drop_stale_constraints') %}
  {% endif %}
  {{ return('') }}
{% endmacro %}


{# dbt commits nothing for a hook with `transaction: false`. If the same hook also runs inside the transaction, that
   call does all the work. #}
{% macro _commit_outside_transaction(hooks, name) %}
  {% set inside = [] %}
  {% for hook in hooks if name in hook.sql %}
    {% do inside.append(hook.transaction) %}
  {% endfor %}
  {% if inside and true not in inside %}
    {% do sluice._commit() %}
  {% endif %}
{% endmacro %}


{# For a project's own `fetch_tbl_properties` on Databricks, which is how the adapter learns of a table's constraints. #}
{% macro without_own_constraints(properties) %}
  {{ return(properties.where(sluice._is_others_property) if execute else properties) }}
{% endmacro %}


{% macro _is_others_property(row) %}
  {% set name = modules.re.findall('^delta\\.constraints\\.(.*)', row[0]) %}
  {{ return(not (name and sluice._is_own_constraint(name[0]))) }}
{% endmacro %}
