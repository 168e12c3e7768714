{# All that is wrong with the declarations of the `selected` nodes, and of the `owners`. Those that are `built` have rules. #}
{% macro _selection_problems(selected, owners, built) %}
  {% set slips, problems, dispatched = sluice._slips(), [], [] %}
  {% set marks = 'on_violation|is_behind|(?i:withhold.together|release.stamp|reads.late.rows)' %}
  {% for node in selected.values() %}
    {% set declared = [node['config'], node['meta'], node['columns'], node['raw_code']] | string %}
    {% do problems.extend(sluice._problems_of_settings(node)) if modules.re.search(marks, declared) or node['version'] == 0 %}
  {% endfor %}
  {% for id in (owners if slips else owners | select('in', sluice._index().concerned)) %}
    {% set plan = sluice._plan(graph.nodes[id]) %}
    {% do problems.extend(sluice._declaration_problems(graph.nodes[id], slips)) %}
    {% set has_percentage = plan.tests | selectattr('warn_if.percent') | list or plan.tests | selectattr('error_if.percent') | list %}
    {% do dispatched.append(graph.nodes[id]) if plan.ruled or has_percentage %}
  {% endfor %}
  {% do problems.extend(sluice._override_problems(sluice._override().rules)) if built and sluice._override().rules %}
  {% do problems.extend(sluice._vanished_rule_problems(selected.values() | list)) if not dbt_version.startswith('1.') %}
  {% set all_problems = (sluice._dispatch_problems(dispatched[0]) if dispatched else []) + problems %}
  {{ return(all_problems + sluice._problems_at_the_gate(built) if all_problems else []) }}
{% endmacro %}


{% macro _problems_of_settings(node) %}
  {{ return(sluice._problems_about(node, sluice._stray_actions(node) + sluice._version_problems(node) + sluice._pipeline_problems(node))) }}
{% endmacro %}


{# What is wrong with one node's tests, in themselves or for the feature that has to carry them out. See `_slips`. #}
{% macro _declaration_problems(node, slips) %}
  {% set plan = sluice._plan(node) %}
  {% set watching = plan.tests | selectattr('entry') | selectattr('entry.watches') | list %}
  {% set has_more = plan.ruled and (plan.meta or sluice._namesakes() or sluice._is_native(node)) %}
  {{ return((sluice._misplaced_keys(node, slips) if slips else [])
    + sluice._problems_of(node)
    + (sluice._feature_problems(node, plan) if has_more and not sluice._no_gate_because(node) else [])
    + (sluice._watch_problems_among(watching, node) if watching else [])) }}
{% endmacro %}


{% macro _feature_problems(node, plan) %}
  {% if sluice._is_native(node) %}
    {{ return(sluice._problems_about(node, sluice._native_problems(node, plan.tests))) }}
  {% endif %}
  {% set of_limits = sluice._problems_about(node, sluice._backlog_limits(node).problems) if plan.meta else [] %}
  {{ return(of_limits + sluice._quarantine_name_problems(node, plan.tests)) }}
{% endmacro %}
