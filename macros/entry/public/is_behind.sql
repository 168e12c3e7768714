{# A model gets one answer in a run, however often it and its hooks ask. #}
{% macro is_behind() %}
  {% set node = sluice._running_node() %}
  {% if not (node and node.config.materialized == 'incremental' and is_incremental()) %}
    {{ return(false) }}
  {% endif %}
  {% set key = 'behind:' ~ node.unique_id %}
  {% if sluice._recall(key) is none %}
    {% do sluice._refuse(sluice._problems_about(node, [sluice._why_it_cannot_read_again(node)])) %}
    {% do sluice._forget_uncommitted() if not compiled_code %}
    {% do sluice._remember(key, sluice._has_to_catch_up(node)) %}
    {% do sluice._commit() if not compiled_code %}
  {% endif %}
  {{ return(sluice._recall(key)) }}
{% endmacro %}
