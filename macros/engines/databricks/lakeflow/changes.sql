{# A changed rule follows the model's `on_configuration_change`. #}

{% macro _rules_changed(write) %}
  {{ return(sluice._declared_mark(write.node) != write.expectations.mark) }}
{% endmacro %}


{% macro _on_change(node) %}
  {{ return(node.config.on_configuration_change | string) }}
{% endmacro %}


{# Whether to declare the changed rules now. Replacing a materialized view computes it anew, and dbt's default of
   `apply` is not taken as a request for that. #}
{% macro _accept_change(write) %}
  {% set node, setting = write.node, sluice._on_change(write.node) %}
  {% set view = write.mode == 'materialized_view' %}
  {% if setting == 'continue' %}
    {% do exceptions.warn('sluice: ' ~ sluice._change_passed_over(node, write.rules)) %}
    {{ return(false) }}
  {% elif setting == 'fail' %}
    {% set text = '`on_configuration_change` is `fail`. Set it to `apply`, or run with --full-refresh.' %}
    {% do sluice._refuse([sluice._about_change(node, write.rules, text)]) %}
  {% elif view and 'on_configuration_change' not in (node.get('unrendered_config') or {}) %}
    {% do sluice._refuse([sluice._about_change(node, write.rules, 'A materialized view takes the change only in a full refresh. Run with '
      ~ '--full-refresh, or set `on_configuration_change: apply` on the model to allow that whenever its rules change.')]) %}
  {% endif %}
  {% set effect = 'It is replaced, and computed anew.' if view
    else 'The change holds for new rows. To judge the earlier ones too, run with --full-refresh, if the source still has them.' %}
  {% do log('sluice: ' ~ sluice._about_change(node, write.rules, effect), info=true) %}
  {{ return(true) }}
{% endmacro %}


{% macro _change_passed_over(node, rules) %}
  {% set text = '`on_configuration_change` is `continue`, so the table keeps what it had, and the change is not enforced.' %}
  {{ return(sluice._about_change(node, rules, text)) }}
{% endmacro %}


{% macro _about_change(node, rules, text) %}
  {% set more = ' and ' ~ (rules | length - 10) ~ ' more' if rules | length > 10 else '' %}
  {% set names = rules[:10] | map(attribute='name') | join(', ') ~ more %}
  {{ return(sluice._problem(node.name, none, 'its rules (' ~ (names or 'now none') ~ ") differ from the table's expectations. " ~ text)) }}
{% endmacro %}
