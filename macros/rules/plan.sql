{# A node's plan is worked out once in an invocation, and only if something asks for it:
     meta      the model's own: see `_meta`
     tests     its tests as records, with the constraints of its contract that are opted in, and one for `withhold_together`
     ruled     whether its write passes the gate
     insists   whether it has to. Rules from a default or in shadow never stop a run because they could not be applied
     may_block whether a rule may block its write #}
{% macro _plan(node) %}
  {% set key = 'plan:' ~ node.unique_id %}
  {{ return(sluice._recall(key) or sluice._remember(key, sluice._new_plan(node))) }}
{% endmacro %}


{% macro _new_plan(node) %}
  {% set meta = sluice._meta(node) if node.resource_type in ['model', 'snapshot'] else {} %}
  {% set declared, unpublished = [], sluice._names_in_meta(node, 'quarantine_only') if meta.get('quarantine_only') else [] %}
  {% for test in sluice._index().tests.get(node.unique_id, []) | sort(attribute='name') %}
    {% do declared.append(sluice._test_record(test, node, unpublished)) %}
  {% endfor %}
  {% do declared.extend(sluice._contract_tests(node, unpublished)) if meta or sluice._has_contract(node) %}
  {% set tests = sluice._with_defaults(declared, node) if declared | selectattr('defaulted') | list else declared %}
  {% do tests.append(sluice._together_test(node)) if meta.get('withhold_together') and tests | selectattr('enforced') | list %}
  {% set guarded = node.resource_type == 'snapshot' and sluice._records_deletions(node) and sluice._withholding_ancestors(node) %}
  {% set ruled = true if unpublished or guarded or tests | selectattr('action') | list else false %}
  {% set insists = true if unpublished or tests | selectattr('enforced') | rejectattr('defaulted') | list else false %}
  {% set may_block = tests | selectattr('enforced') | selectattr('may_block') | list | length > 0 %}
  {{ return({'meta': meta, 'tests': tests, 'ruled': ruled, 'insists': insists, 'may_block': may_block}) }}
{% endmacro %}


{% macro _has_rules(id) %}
  {{ return(id in sluice._index().concerned and sluice._plan(graph.nodes[id]).ruled) }}
{% endmacro %}


{# Those of the nodes `ids` that have rules. By default, of all nodes. #}
{% macro _ruled(ids=none) %}
  {% set concerned, ruled = sluice._index().concerned, [] %}
  {% for id in (concerned if ids is none else ids | select('in', concerned)) if sluice._plan(graph.nodes[id]).ruled %}
    {% do ruled.append(id) %}
  {% endfor %}
  {{ return(ruled) }}
{% endmacro %}


{% macro _tests_of(node) %}
  {{ return(sluice._plan(node).tests) }}
{% endmacro %}


{# The record of one test, by its id. #}
{% macro _test_of(id) %}
  {% set owner = graph.nodes[sluice._owner_of(graph.nodes[id])] %}
  {{ return(sluice._plan(owner).tests | selectattr('id', 'equalto', id) | first) }}
{% endmacro %}


{# For a model that has no rule and still has decisions. #}
{% macro _send_through_the_gate(node) %}
  {% do sluice._index().concerned.update({node.unique_id: true}) %}
  {% do sluice._remember('plan:' ~ node.unique_id, dict(sluice._plan(node), ruled=true, insists=true)) %}
{% endmacro %}
