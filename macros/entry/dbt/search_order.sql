{# sluice must come first in the search order of every macro through which dbt enters it. #}
{% macro _dispatch_problems(example) %}
  {% set block = '\n\ndispatch:\n  - macro_namespace: dbt\n    search_order: [sluice, ' ~ project_name ~ ', dbt]\n' %}
  {% set first = [] %}
  {% for macro in [
    adapter.dispatch('create_table_as', 'dbt'), adapter.dispatch('create_view_as', 'dbt'),
    adapter.dispatch('apply_grants', 'dbt'), adapter.dispatch('get_test_sql', 'dbt'),
  ] if macro.macro is defined and macro.macro.package_name != 'sluice' %}
    {% do first.append(macro.macro.package_name ~ '.' ~ macro.macro.name) %}
  {% endfor %}
  {% if first | length == 4
    or (not first and adapter.dispatch('get_test_sql', 'dbt')(sluice._dispatch_probe(), '', '', '', none) | trim != 'reached') %}
    {{ return([sluice._problem(example.name, none, 'rules and percentage thresholds need the dispatch block, without which none '
      ~ 'would be enforced. Add it to dbt_project.yml:' ~ block)]) }}
  {% elif first %}
    {{ return([sluice._problem(example.name, none, first | join(' and ') ~ " would run in place of sluice's, and no rule would be "
      ~ "enforced. Put sluice first: it hands on to the project's own macros." ~ block)]) }}
  {% endif %}
  {{ return([]) }}
{% endmacro %}
