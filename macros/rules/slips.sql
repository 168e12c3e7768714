{# Keys of sluice's that are misspelt or out of place. #}

{# The keys on tests that look like sluice's but that it does not read, each with what it looks like. The keys that every
   project has need no second look. #}
{% macro _slips() %}
  {% set index = sluice._index() %}
  {% set usual = ['materialized', 'static_analysis', 'store_failures', 'store_failures_as', 'fail_calc', 'sql_header', 'column_name'] %}
  {% set odd = index.in_meta | reject('in', ['on_violation', 'default_on_violation']) | list
    + (index.in_config | list + index.in_arguments | list) | reject('in', usual) | list %}
  {% set worth_a_look = 'shadow' in index.in_config or odd | map('length') | select('greaterthan', 8) | list %}
  {{ return(sluice._slips_among(index) if worth_a_look else {}) }}
{% endmacro %}


{# The problems of a node's tests that have one of these `slips`, with which a rule would silently be an ordinary test. #}
{% macro _misplaced_keys(node, slips) %}
  {% set problems = [] %}
  {% for test in sluice._index().tests.get(node.unique_id, []) %}
    {% set arguments = (test.get('test_metadata') or {}).get('kwargs') or {} %}
    {% for place, keys in [('meta', sluice._meta(test)), ('config', test.config), ('the arguments', arguments)] %}
      {% for key, meant in slips.items() if key in keys and (place, key) != ('meta', meant) %}
        {% set text = '`' ~ key ~ '` in ' ~ place ~ ' does nothing. Write `config: {meta: {' ~ meant ~ ': ' ~ keys[key] ~ '}}`.' %}
        {% do problems.append(sluice._problem(sluice._subject(node), test.name, text)) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# `on_violation` on a model or a column, and not on a test, declares nothing. #}
{% macro _stray_actions(node) %}
  {% set problems = [] %}
  {% for holder in [node] + (node.get('columns') or {}).values() | list %}
    {% set config = holder.get('config') or {} %}
    {% set place = 'the ' ~ node.resource_type if loop.first else 'the column ' ~ holder.name %}
    {% for key in ['on_violation', 'default_on_violation'] if key in config or key in (config.get('meta') or holder.get('meta') or {}) %}
      {% do problems.append('`' ~ key ~ '` on ' ~ place ~ ' does nothing. Put it in the `config: {meta: ...}` of a test, '
        ~ 'or under `data_tests` in dbt_project.yml.') %}
    {% endfor %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# `shadow` is too short and too common a word to look for anywhere but in the config. #}
{% macro _slips_among(index) %}
  {% set own_keys = ['on_violation', 'default_on_violation', 'keep_first_by', 'keep_one_copy'] %}
  {% set slips = {'shadow': 'shadow'} if 'shadow' in index.in_config else {} %}
  {% set in_meta = sluice._meta({'meta': index.in_meta}) | reject('in', own_keys) | list %}
  {% for key in in_meta + index.in_config | list + index.in_arguments | list if key | length > 8 %}
    {% set meant = sluice._slip_for(key | lower, own_keys) %}
    {% do slips.update({key: meant} if meant else {}) %}
  {% endfor %}
  {{ return(slips) }}
{% endmacro %}
