{% macro apply_constraints(not_null=[], checks={}) %}
  {% set in_a_write = execute and flags.WHICH in ['build', 'run', 'seed', 'snapshot', 'retry', 'run-operation'] %}
  {% if not in_a_write %}
    {{ return('') }}
  {% elif flags.WHICH == 'run-operation' or model.resource_type not in ['model', 'seed', 'snapshot'] %}
    {% do sluice._refuse(['apply_constraints is a post-hook of a model, a seed or a snapshot. For one table, run: '
      ~ "dbt run-operation sluice.constraints --args '{of: <name>, apply: true}'"]) %}
  {% endif %}

  {% set node = graph.nodes.get(model.unique_id) %}
  {% if node %}
    {% do sluice._constrain_after_the_write(node, {'not_null': not_null, 'checks': checks}) %}
  {% endif %}
  {{ return('') }}
{% endmacro %}


{% macro drop_stale_constraints() %}
  {% if sluice._building() and model.resource_type == 'model' and is_incremental() %}
    {% do sluice._make_way(graph.nodes[model.unique_id]) %}
    {% do sluice._commit_outside_transaction(pre_hooks, 'drop_stale_constraints') %}
  {% endif %}
  {{ return('') }}
{% endmacro %}


{# For a project's own `fetch_tbl_properties` on Databricks, which is how the adapter learns of a table's constraints. #}
{% macro without_own_constraints(properties) %}
  {{ return(properties.where(sluice._is_others_property) if execute else properties) }}
{% endmacro %}


{% macro _is_others_property(row) %}
  {% set name = modules.re.findall('^delta\\.constraints\\.(.*)', row[0]) %}
  {{ return(not (name and sluice._is_own_constraint(name[0]))) }}
{% endmacro %}
