{# A `lenient` rule, which came from a default or is in shadow, must not fail a model that builds without sluice. Some
   things that would are seen only once the rows are staged. Its test is then left out of this write, with all its rules,
   and runs as an ordinary test. The run says so. #}
{% macro _applicable_rules(write, rules, stage) %}
  {% set names = stage.columns | map(attribute='name') | map('lower') | list %}
  {% set odd_name = '\n_sluice_' in '\n' ~ names | join('\n') or write.node.alias | lower in names %}
  {% set obstacles = sluice._obstacles_to_rules(write, rules, stage) if odd_name or not stage.quarantine.relation else [] %}
  {{ return(sluice._without_any_rule(rules, stage, obstacles) if obstacles
    else sluice._without_inapplicable(write, rules, stage, names) if rules | selectattr('lenient') | list else rules) }}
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


{# The `rules` without the tests of the lenient ones that cannot be applied to rows with the columns of these `names`. #}
{% macro _without_inapplicable(write, rules, stage, names) %}
  {% set left_out, survives = [], {true: sluice._survives_an_error(true), false: sluice._survives_an_error(false)} %}
  {% for rule in rules if rule.lenient %}
    {% set only_looks = rule.test.type in ['dbt.not_null', 'dbt.unique'] and rule.column in names
      and not (rule.scope or rule.keep_first_by) %}
    {% set is_caught = rule.kind != 'table' and survives[rule.kind == 'row' and not rule.beyond] %}
    {% set is_safe = (only_looks or is_caught) and not rule.test.fail_calc %}
    {% set is_usual = is_safe and (not rule.column or rule.column in names) and not (stage.stored_types or write.trial) %}
    {% set reason = none if is_usual else sluice._why_inapplicable(write, rule, stage, names, is_safe) %}
    {% do sluice._leave_out(write.node, rule.name, reason) if reason %}
    {% do left_out.append(rule.test.id) if reason %}
  {% endfor %}
  {{ return(rules | rejectattr('test.id', 'in', left_out) | list) }}
{% endmacro %}


{# A hook may add a column after the write. Under a default, a test of the user's own making that throws fails its model, as it
   would have failed the build. #}
{% macro _why_inapplicable(write, rule, stage, names, is_safe) %}
  {% if rule.column and rule.column not in names and sluice._is_name(rule.arguments.column_name) %}
    {{ return("the model's query has no column " ~ rule.arguments.column_name) }}
  {% elif rule.kind in ['table', 'orphans'] and write.trial %}
    {{ return('it needs all rows, and this run reads a part of its input only') }}
  {% elif not is_safe and (rule.shadow or rule.test.type.startswith('dbt.'))
      and sluice._may_throw(rule, sluice._with_some_type(stage.columns)) %}
    {{ return('it may throw on a row, which on this engine would fail the model') }}
  {% endif %}
  {% for column in sluice._columns_in(rule.sql, stage.columns | selectattr('id', 'in', stage.stored_types) | list) if rule.test.defaulted %}
    {% if not sluice._may_round(column.type, stage.stored_types[column.id]) %}
      {{ return('the table stores ' ~ column.name ~ ' in another type than the query gives it') }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}


{# The columns of a view have only a rough type, which is enough to tell text from numbers. #}
{% macro _with_some_type(columns) %}
  {% set typed = [] %}
  {% for column in columns %}
    {% do typed.append(dict(column, type=column.type or column.rough_type)) %}
  {% endfor %}
  {{ return(typed) }}
{% endmacro %}
