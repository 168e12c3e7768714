{# What cannot be a Lakeflow expectation. #}

{# Before the run. A test that reads a rule table is judged by its own settings, since the table may not be built yet. #}
{% macro _native_problems(node, tests) %}
  {% set rules = [] %}
  {% for test in tests if test.action in sluice._actions() %}
    {% if test.parents %}
      {% do rules.append({'name': test.name, 'test': test, 'kind': test.kind, 'keeps': test.action == 'quarantine',
        'violation': test.arguments.get('condition') or ''}) %}
    {% else %}
      {% do rules.extend(sluice._rules_from([test], node).rules) %}
    {% endif %}
  {% endfor %}
  {% set outdated = sluice._outdated_adapter() if node.config.materialized == 'materialized_view' else none %}
  {{ return(sluice._native_rule_problems(rules) + ([outdated] if outdated else [])) }}
{% endmacro %}


{% macro _native_rule_problems(rules) %}
  {% set problems, seen = [], {} %}
  {% for rule in rules %}
    {% set twin = seen.get(rule.name | lower) %}
    {% set clash = ['it has the name of the rule ' ~ twin ~ ', and Databricks ignores case in names. Rename one.'] if twin else [] %}
    {% for reason in sluice._native_obstacles(rule) + clash %}
      {% do problems.append('the rule ' ~ rule.name ~ ' cannot be a Lakeflow expectation: ' ~ reason) %}
    {% endfor %}
    {% do seen.update({rule.name | lower: rule.name}) %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# Each reason with its alternative. #}
{% macro _native_obstacles(rule) %}
  {% set downstream = 'Put the rule on a table or an incremental model downstream, or set `on_violation: none` to keep an ordinary test.' %}
  {% set reasons = [] %}
  {% if rule.kind != 'row' %}
    {% do reasons.append('an expectation sees one row, and ' ~ rule.test.type ~ ' needs others. ' ~ downstream) %}
  {% elif sluice._beyond_an_expectation(rule.violation) %}
    {% do reasons.append('its condition uses ' ~ sluice._beyond_an_expectation(rule.violation)
      ~ ". Make that a column of the model's query, and test the column. Or: " ~ downstream) %}
  {% endif %}
  {% if rule.keeps %}
    {% do reasons.append('Lakeflow has no `quarantine`. Use `drop`, or keep every row with a column of sluice.broken_rules(...), '
      ~ 'and read the valid and the invalid rows from that.') %}
  {% endif %}
  {% for setting in sluice._tolerances(rule) %}
    {% do reasons.append('Lakeflow has no threshold, and it sets ' ~ setting
      ~ '. Remove that. To stop on any bad row, use `fail`. Or: ' ~ downstream) %}
  {% endfor %}
  {{ return(reasons) }}
{% endmacro %}


{# The clock is allowed, since a row is judged once, as it arrives. #}
{% macro _beyond_an_expectation(condition) %}
  {% set beyond = sluice._beyond_the_row(condition) %}
  {% if beyond and beyond != 'the clock' %}
    {{ return(beyond) }}
  {% endif %}
  {% set aggregate = '\\b(sum|avg|mean|median|min|max|(min|max)_by|count|count_if|'
    ~ 'stddev\\w*|variance|percentile\\w*|collect_(list|set))\\s*\\(' %}
  {{ return('an aggregate' if modules.re.search(aggregate, sluice._code_of(condition) | lower) else none) }}
{% endmacro %}


{# The settings of a rule's test that mean something other than "any bad row", as they were written. #}
{% macro _tolerances(rule) %}
  {% set settings = ['`fail_calc`'] if rule.test.fail_calc else [] %}
  {% for name in ['warn_if', 'error_if'] if not rule.test[name].default %}
    {% set any_row = rule.test[name].text | replace(' ', '') in ['>0', '>=1', '<>0', '>0%'] %}
    {% set declared = rule.declared or rule.test.action %}
    {% if not any_row or (name == 'error_if' and declared != 'fail') %}
      {% do settings.append('`' ~ name ~ ': ' ~ tojson(rule.test[name].text) ~ '`') %}
    {% endif %}
  {% endfor %}
  {{ return(settings) }}
{% endmacro %}
