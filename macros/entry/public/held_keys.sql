{% macro held_keys(column=none) %}
  {% set name = column | string | trim if column is string else '' %}
  {% if not modules.re.match('^([\\w ]+|"[^"]+"|`[^`]+`)$', name) %}
    {% do sluice._refuse(sluice._problems_about(model, ["held_keys takes the name of one column, as in held_keys('id')."])) %}
  {% endif %}
  {% set node = sluice._running_node() %}
  {% set is_stored = node and node.config.materialized in ['table', 'incremental', 'snapshot'] and not sluice._unknown_adapter() %}
  {% do sluice._forget_uncommitted() if is_stored and not compiled_code %}
  {% set sql = (sluice._held_keys_sql(node, name) if is_stored else none) or sluice._no_keys_sql(name) %}
  {% do sluice._commit() if is_stored and not compiled_code %}
  {{ return(sql) }}
{% endmacro %}
