{# Databricks' `create` statements, read as text. #}

{# A `create` statement as what comes `before` its bracketed list, the `items` of that, and what comes `after`. #}
{% macro _ddl_parts(ddl) %}
  {% set outline = sluice._outline(ddl) %}
  {% set name_ends = modules.re.findall('(?i)^[\\s\\S]*?\\b(?:table|view)\\s+[^\\s(]+', outline)[0] | length %}
  {% if not (outline[name_ends:] | trim).startswith('(') %}
    {{ return({'before': ddl[:name_ends], 'items': [], 'after': ddl[name_ends:]}) }}
  {% endif %}
  {% set list_text = ddl[outline.find('(') + 1:outline.find(')')] %}
  {% set items = sluice._split_terms(list_text, types=true) %}
  {{ return({'before': ddl[:name_ends], 'items': items, 'after': ddl[outline.find(')') + 1:]}) }}
{% endmacro %}


{# The columns in a `create` statement, each with its `name`, its `type`, whether it is `not_null`, and its whole `text`. #}
{% macro _ddl_columns(ddl) %}
  {% set columns = [] %}
  {% for item in sluice._ddl_parts(ddl)['items'] %}
    {% set outline = sluice._outline(item, types=true) | lower %}
    {% if not modules.re.match('(constraint\\s+\\S+\\s+)?((primary|foreign)\\s+key\\b|(check|expect|unique)\\s*\\()', outline) %}
      {% set name = item[:outline.split()[0] | length] %}
      {% set type_ends = modules.re.split('\\s(?:not\\s+null|comment|mask|default|generated)\\b', outline)[0] | length %}
      {% do columns.append({
        'name': name[1:-1] | replace('``', '`') if name[0] == '`' else name,
        'type': item[name | length:type_ends] | trim,
        'not_null': true if modules.re.search('\\snot\\s+null\\b', outline) else false,
        'text': item,
      }) %}
    {% endif %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{# What follows the bracketed list, with more table properties. #}
{% macro _with_properties(clauses, properties) %}
  {% set outline = sluice._outline(clauses) %}
  {% set entries = [] %}
  {% for key, value in properties.items() %}
    {% do entries.append(sluice._literal(key) ~ ' = ' ~ sluice._literal(value)) %}
  {% endfor %}
  {% set entry = entries | join(',\n  ') %}
  {% set end = modules.re.split('(?i)\\s(?:schedule|trigger|as)\\b(?!\\.)', outline)[0] | length %}
  {% set opening = modules.re.findall('(?i)^[\\s\\S]*?\\stblproperties\\s*\\(', outline[:end]) %}
  {% if opening %}
    {{ return(clauses[:opening[0] | length] ~ entry ~ ', ' ~ clauses[opening[0] | length:]) }}
  {% endif %}
  {{ return(clauses[:end] ~ ' tblproperties (' ~ entry ~ ')\n' ~ clauses[end:]) }}
{% endmacro %}
