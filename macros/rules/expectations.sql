{# What `sluice.expect` and `sluice.expect_all` mean. Both give entries: a `name`, the `condition` as written, its
   `violation` and perhaps an `action`. An entry that cannot be used has a `problem` instead. #}

{% macro _expect_entries(arguments, entry=none) %}
  {{ return([sluice._entry(none, arguments.condition, arguments.allow_null)]) }}
{% endmacro %}


{% macro _expect_all_entries(arguments, entry=none) %}
  {% set rules = arguments.rules %}
  {% if (rules is none) == (arguments.rules_from is none) %}
    {{ return([{'problem': 'give either `rules`, as {name: condition}, or `rules_from`, as a ref() or a source().'}]) }}
  {% elif rules is none %}
    {{ return(sluice._rule_table_entries(arguments.rules_from, arguments.tag, arguments.allow_null)) }}
  {% elif rules is not mapping or not rules %}
    {{ return([{'problem': '`rules` is ' ~ tojson(rules) ~ '. Write it as {name: condition}, with at least one entry.'}]) }}
  {% elif arguments.tag is not none %}
    {{ return([{'problem': '`tag` picks rows of a rule table. Remove it, or use `rules_from`.'}]) }}
  {% elif rules | length > sluice._most_rules() %}
    {{ return([{'problem': '`rules` has more than 1,000 entries, which is the limit.'}]) }}
  {% endif %}
  {% set entries = [] %}
  {% for name, condition in rules.items() %}
    {% do entries.append(sluice._entry(name | string | trim, condition, arguments.allow_null)) %}
  {% endfor %}
  {{ return(entries) }}
{% endmacro %}


{% macro _most_rules() %}
  {{ return(1000) }}
{% endmacro %}


{% macro _entry(name, condition, allow_null) %}
  {% set sql = sluice._as_written(condition) if condition is string or condition is boolean else '' %}
  {% if name == '' %}
    {{ return({'problem': 'the condition ' ~ tojson(condition) ~ ' has no name. Give it one.'}) }}
  {% elif execute and (not sql or (sql[0] in '-/#' and not sluice._code_of(sql))) %}
    {{ return({'name': name, 'problem': 'the condition is ' ~ ('empty' if not condition or condition is string else tojson(condition))
      ~ '. Write SQL that is true for a good row, such as `amount > 0`.'}) }}
  {% endif %}
  {% set when_null = 'true' if allow_null is not false and sluice._boolean(allow_null, '`allow_null`') else 'false' %}
  {{ return({'name': name, 'condition': condition | string, 'violation': 'not coalesce((' ~ sql ~ '), ' ~ when_null ~ ')'}) }}
{% endmacro %}
