{# `sluice_override` gives rules another action for one run, with which they block nothing. #}

{# The names by which the var can mean a rule: its own or its test's, alone or after the model's and a dot. #}
{% macro _names_for(rule_name, test, node) %}
  {{ return([rule_name, test.name, node.name ~ '.' ~ rule_name, node.name ~ '.' ~ test.name] | map('lower') | list) }}
{% endmacro %}


{# A name that is no rule's lifts nothing, which nobody should find out in the middle of an incident. The names in a rule
   table are not known before the run, so a project that has one is only told. #}
{% macro _override_problems(wanted) %}
  {% set known, unlisted = [], [] %}
  {% for id in sluice._ruled() %}
    {% for test in sluice._tests_of(graph.nodes[id]) if test.action %}
      {% set listed = test.arguments.get('rules') %}
      {% for name in (listed if listed is mapping else [test.name]) %}
        {% do known.extend(sluice._names_for(name | string | trim, test, graph.nodes[id])) %}
      {% endfor %}
      {% do unlisted.extend([test] if test.type == 'sluice.expect_all' and listed is not mapping else []) %}
    {% endfor %}
  {% endfor %}
  {% set problems = [] %}
  {% for name in wanted if name and name not in known %}
    {% set meant = sluice._slip_for(name, known) %}
    {% set found = 'The var sluice_override names ' ~ tojson(name) ~ ', and no test declares a rule of that name. ' %}
    {% if unlisted %}
      {% do log('sluice: ' ~ found ~ 'It lifts nothing unless a rule table has it.', info=true) %}
    {% else %}
      {% do problems.append(found ~ ('Did you mean ' ~ meant ~ '?' if meant else '`dbt run-operation sluice.list_rules` lists them.')) %}
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# The fields of a rule that the var changes. `quarantine` passes over a rule that could not hold a row. #}
{% macro _overriding(rule, node) %}
  {% set asked = rule.test.overrides %}
  {% set names = sluice._names_for(rule.name, rule.test, node) | select('in', asked) | list %}
  {% set action = asked.get(names[0] if names else '') %}
  {% set obstacle = sluice._why_it_cannot_hold(rule, node) if action == 'quarantine' else none %}
  {% if obstacle and names %}
    {% do sluice._refuse([sluice._problem(node.name, rule.name, 'sluice_override cannot make it hold rows, because ' ~ obstacle ~ '.')]) %}
  {% elif obstacle or not action %}
    {{ return({}) }}
  {% endif %}
  {{ return({'action': action, 'overridden': true, 'blocks_if': none, 'keeps': rule.keeps or action == 'quarantine'}) }}
{% endmacro %}


{% macro _why_it_cannot_hold(rule, node) %}
  {% if rule.kind == 'table' %}
    {{ return('it judges the rows together') }}
  {% elif sluice._is_native(node) %}
    {{ return('Lakeflow has no quarantine') }}
  {% elif node.config.materialized == 'incremental' and sluice._strategy(node).deletes_unmatched %}
    {{ return("the model's merge would delete the earlier version of a row that is held") }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{% macro _action_in_words(rule) %}
  {{ return(rule.declared ~ ((', lifted' if rule.action == 'warn' else ', held by the override') if rule.overridden else '')) }}
{% endmacro %}
