{# A `lenient` rule, which came from a default or is in shadow, must not fail a model that builds without sluice. Some
   things that would are seen only once the rows are staged. Its test is then left out of this write, with all its rules,
   and runs as an ordinary test. The run says so. #}

{% macro _applicable_rules(write, rules, stage) %}
  {% set names = stage.columns | map(attribute='name') | map('lower') | list %}
  {% set has_own_prefix = '\n_sluice_' in '\n' ~ names | join('\n') %}
  {% set needs_a_name = not stage.quarantine.relation and rules | selectattr('keeps') | list %}
  {% set obstacles = sluice._obstacles_to_rules(write, rules, stage) if has_own_prefix or needs_a_name or write.node.alias | lower in names
    else [] %}
  {% if obstacles %}
    {{ return(sluice._without_any_rule(rules, stage, obstacles)) }}
  {% endif %}
  {% set lenient = rules | selectattr('lenient') | list %}
  {% set lacking = lenient | selectattr('column') | rejectattr('column', 'in', names) | list %}
  {{ return(sluice._without_inapplicable(write, rules, lacking) if lacking or (lenient and write.trial) else rules) }}
{% endmacro %}


{# The problems that keep these rows from having rules. #}
{% macro _obstacles_to_rules(write, rules, stage) %}
  {% set texts = [] %}
  {% for column in stage.columns if (column.name | lower).startswith('_sluice_') %}
    {% do texts.append('its column ' ~ column.name ~ ' starts with _sluice_, as the columns that sluice adds do. '
      ~ 'Rename it, or leave it out.') %}
  {% endfor %}
  {% set hidden = sluice._hidden_column(stage.columns, write.node.alias) %}
  {% if hidden %}
    {% do texts.append('its column ' ~ hidden.name ~ ' has the name of its table, which this engine would read in its place. '
      ~ 'Rename it, or leave it out.') %}
  {% endif %}
  {% set relation = sluice._companion(write.relation, 'quarantine') %}
  {% set taken = rules | selectattr('keeps') | list and (stage.quarantine.foreign or sluice._node_stored_as(relation)) %}
  {{ return(sluice._problems_about(write.node, texts) + ([sluice._name_is_taken(write.node, relation)] if taken else [])) }}
{% endmacro %}


{% macro _without_any_rule(rules, stage, obstacles) %}
  {% if rules | rejectattr('lenient') | list or stage.published != stage.columns %}
    {% do sluice._refuse(obstacles) %}
  {% endif %}
  {% do log('sluice: ' ~ obstacles | join(' ') ~ ' Until then its rules are not applied, and only its tests run.', info=true) %}
  {{ return([]) }}
{% endmacro %}


{# The query has no column for the rules `lacking`, which a hook may add after the write. #}
{% macro _without_inapplicable(write, rules, lacking) %}
  {% set left_out, lacks = [], lacking | map(attribute='name') | list %}
  {% for rule in rules if rule.lenient %}
    {% if rule.name in lacks and sluice._is_name(rule.arguments.column_name) %}
      {% do sluice._leave_out(write.node, rule.name, "the model's query has no column " ~ rule.arguments.column_name) %}
      {% do left_out.append(rule.test.id) %}
    {% elif rule.kind in ['table', 'orphans'] and write.trial %}
      {% do sluice._leave_out(write.node, rule.name, 'it needs all rows, and this run reads a part of its input only') %}
      {% do left_out.append(rule.test.id) %}
    {% endif %}
  {% endfor %}
  {{ return(rules | rejectattr('test.id', 'in', left_out) | list) }}
{% endmacro %}
