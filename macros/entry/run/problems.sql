{# All that is wrong with the declarations of the `selected` nodes. Those that are `built` have rules. #}
{% macro _selection_problems(selected, built) %}
  {% set index = sluice._index() %}
  {% set owners, problems = {}, [] %}
  {% for node in selected %}
    {% if node['resource_type'] == 'test' %}
      {% do owners.update({node['attached_node'] if node.get('attached_node') in graph['nodes'] else sluice._owner_of(node): true}) %}
    {% else %}
      {% do owners.update({node['unique_id']: true}) %}
      {% if node['columns'] or node['config'].get('meta') or 'on_violation' in node['config'] or 'default_on_violation' in node['config'] %}
        {% do problems.extend(sluice._problems_about(node, sluice._stray_actions(node))) %}
      {% endif %}
    {% endif %}
  {% endfor %}
  {% set ruled = sluice._ruled(owners | list) %}
  {% for id in owners if id in index.declared or id in index.defaulted or id in index.percentages or index.slips %}
    {% do problems.extend(sluice._declaration_problems(graph.nodes[id])) %}
  {% endfor %}
  {% if index.defaults %}
    {% do problems.extend(sluice._default_problems()) %}
  {% endif %}
  {% if built and sluice._override().names %}
    {% do problems.extend(sluice._override_problems(sluice._override().names)) %}
  {% endif %}
  {% if not dbt_version.startswith('1.') %}
    {% do problems.extend(sluice._vanished_rule_problems(selected)) %}
  {% endif %}
  {% if index.watched %}
    {% do problems.extend(sluice._watch_problems_among(owners | select('in', index.watched) | list)) %}
  {% endif %}

  {% set dispatched = ruled or owners | select('in', index.percentages) | list %}
  {% set problems = (sluice._dispatch_problems(graph.nodes[dispatched[0]]) if dispatched else []) + problems %}
  {% for node in built if problems %}
    {% do problems.extend(sluice._problems_at_the_gate(node)) %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# What is wrong with one node's rules, in themselves or for the feature that has to carry them out. #}
{% macro _declaration_problems(node) %}
  {% set problems = sluice._problems_of(node) %}
  {% if not sluice._has_rules(node.unique_id) or sluice._no_gate_because(node) %}
    {{ return(problems) }}
  {% elif sluice._is_native(node) %}
    {{ return(problems + sluice._problems_about(node, sluice._native_problems(node, sluice._tests_of(node)))) }}
  {% endif %}
  {% set of_limits = sluice._problems_about(node, sluice._backlog_limits(node).problems) if sluice._meta(node) else [] %}
  {{ return(problems + of_limits + sluice._quarantine_name_problems(node, sluice._tests_of(node))) }}
{% endmacro %}


{# A blocked write has to leave the old relation, which it cannot if dbt has dropped that. #}
{% macro _early_drop_problems(nodes, before) %}
  {% set problems = [] %}
  {% for node in nodes if not sluice._override().every %}
    {% set reason = sluice._dropped_first_because(node, before[node.unique_id]) %}
    {% if reason and sluice._may_block(node) %}
      {% do problems.append(sluice._problem(node.name, none, reason ~ ', so the adapter would drop ' ~ before[node.unique_id]
        ~ ' first, and a rule that blocks the write could not keep it. Rename it or drop it yourself, and build again.')) %}
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}
