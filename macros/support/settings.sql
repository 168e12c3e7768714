{# Settings as people type them. #}

{# A key or a keyword in its one spelling: `On-Violation ` is `on_violation`. #}
{% macro _word(text) %}
  {{ return((text | string | lower | replace('-', ' ')).split() | join('_')) }}
{% endmacro %}


{# The `meta` of a node or a column, with its keys in their one spelling. #}
{% macro _meta(node) %}
  {% set meta = {} %}
  {% for given in [node.get('meta'), (node.get('config') or {}).get('meta')] if given %}
    {% for key, value in given.items() %}
      {% do meta.update({sluice._word(key): value}) %}
    {% endfor %}
  {% endfor %}
  {{ return(meta) }}
{% endmacro %}


{% macro _boolean(value, name) %}
  {% set word = sluice._word(value) %}
  {% if word not in ['true', 'yes', 'on', '1', 'false', 'no', 'off', '0', 'none', ''] %}
    {% do sluice._refuse([name ~ ' is ' ~ tojson(value) ~ '. Write true or false.']) %}
  {% endif %}
  {{ return(word in ['true', 'yes', 'on', '1']) }}
{% endmacro %}


{# A var that is off unless it is set. #}
{% macro _switch(name) %}
  {% set given = var(name, false) %}
  {{ return(given is not false and sluice._boolean(given, 'The var ' ~ name)) }}
{% endmacro %}


{# A setting that holds one thing or several, as a list. #}
{% macro _as_list(value) %}
  {% if value is string %}
    {{ return([value] if value | trim else []) }}
  {% endif %}
  {{ return([] if value is none or value is undefined else (value | list if value is iterable else [value])) }}
{% endmacro %}


{# What the var `sluice_override` asks for:
     every    `warn` or `shadow` if no rule is to withhold or block anything, or none
     rules    `warn` or `quarantine` by the name of a rule in lower case. The empty name stands for all #}
{% macro _override() %}
  {% set given = var('sluice_override', none) %}
  {{ return({'every': none, 'rules': {}} if given is none else sluice._given_override(given)) }}
{% endmacro %}


{# The one of `known` that `word` looks like a slip for, or none. It compares their pairs of letters. #}
{% macro _slip_for(word, known) %}
  {% for candidate in known if (candidate | length - word | length) | abs <= 3 %}
    {% set shared = [] %}
    {% for i in range(candidate | length - 1) if candidate[i:i + 2] in word %}
      {% do shared.append(i) %}
    {% endfor %}
    {% if shared | length * 10 >= ([candidate | length, word | length] | max - 1) * 7 %}
      {{ return(candidate) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}


{% macro _given_override(given) %}
  {% set word, actions, rules = sluice._word(given), ['warn', 'quarantine'], {} %}
  {% for name, action in (given.items() if given is mapping else []) %}
    {% do rules.update({name | string | trim | lower: sluice._word(action)}) %}
  {% endfor %}
  {% if given is mapping and not rules.values() | reject('in', actions) | list %}
    {{ return({'every': none, 'rules': rules}) }}
  {% elif word not in actions + ['shadow', 'none', 'false', 'off', ''] %}
    {% do sluice._refuse(['The var sluice_override is ' ~ tojson(given) ~ '. Write quarantine, warn or shadow for every rule, '
      ~ 'or {rule_name: quarantine} or {rule_name: warn} for single rules.']) %}
  {% endif %}
  {{ return({'every': word if word in ['warn', 'shadow'] else none, 'rules': {'': word} if word in actions else {}}) }}
{% endmacro %}
