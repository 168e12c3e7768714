{# The entries of a rule table that have one of `tags`, or all of them. The table is read once in an invocation. #}
{% macro _rule_table_entries(relation, tags, allow_null) %}
  {% set source = sluice._unfiltered(relation) | string %}
  {% set wanted = sluice._plain_tags(sluice._as_list(tags)) %}
  {% set key = 'rule_table:' ~ source ~ tojson(wanted) %}
  {% set found = sluice._recall(key) or sluice._remember(key, sluice._read_rule_table(source, wanted)) %}
  {% set entries = [] %}
  {% for problem in found.problems %}
    {% do entries.append({'problem': 'the rule table ' ~ source ~ ' ' ~ problem}) %}
  {% endfor %}

  {% set seen = {} %}
  {% for row in found.rows %}
    {% set name = (row.name or '') | trim %}
    {% set entry = sluice._entry(name, (row.rule_constraint or '') | trim, allow_null) %}
    {% set action = sluice._action(row.on_violation) if (row.on_violation or '') | trim else none %}
    {% if name and name | lower in seen %}
      {% set entry = {'name': name, 'problem': 'the name is in the rule table ' ~ source ~ ' twice. Rename one, or remove it.'} %}
    {% elif entry.problem %}
      {% set fault = entry.problem | replace('condition', 'constraint', 1) %}
      {% set entry = {'name': name, 'problem': 'in the rule table ' ~ source ~ ', ' ~ fault} %}
    {% elif (row.on_violation or '') | trim and action not in sluice._actions() %}
      {% set entry = {'name': name, 'problem': 'in the rule table ' ~ source ~ ', ' ~ sluice._unknown_action(row.on_violation)} %}
    {% endif %}
    {% do seen.update({name | lower: true}) %}
    {% do entries.append(dict(entry, action=action)) %}
  {% endfor %}
  {{ return(entries) }}
{% endmacro %}


{% macro _read_rule_table(source, tags) %}
  {% set columns = {} %}
  {% for column in sluice._query_columns('select * from ' ~ source) %}
    {% set text = 'cast(' ~ column.quoted ~ ' as ' ~ dbt.type_string() ~ ')' %}
    {% do columns.update({sluice._word(column.name | replace('\ufeff', '')): text}) %}
  {% endfor %}
  {% set missing = (['name', 'constraint'] + (['tag'] if tags else [])) | reject('in', columns) | list %}
  {% if missing %}
    {{ return({'rows': [], 'problems': ['has no column ' ~ missing | join(' and no column ') ~ '. Its columns are '
      ~ columns | join(', ') ~ '. It needs name, constraint and tag, and may have on_violation.']}) }}
  {% endif %}

  {% set tidy = "lower(trim(translate(coalesce(<text>, ''), chr(9) || chr(10) || chr(13) || chr(160), '    ')))" %}
  {% set spellings = sluice._spellings_of(tags, source, columns.tag) if tags else {} %}
  {% set sql %}
    select {{ columns.name }} as name, {{ columns.constraint }} as rule_constraint,
      {{ columns.get('on_violation', "''") }} as on_violation
    from {{ source }}
    where {{ tidy | replace('<text>', columns.name) }} || {{ tidy | replace('<text>', columns.constraint) }} <> ''
      {% if tags %}and {{ columns.tag }} in ({{ sluice._literals(spellings | list) or 'null' }}){% endif %}
    order by 1, 2
    limit {{ sluice._most_rules() + 1 }}
  {% endset %}
  {% set rows = sluice._fetch(sql) %}
  {% if rows | length > sluice._most_rules() %}
    {{ return({'rows': [], 'problems': ['gives more than 1,000 rules, which is the limit. Split them by tag.']}) }}
  {% endif %}
  {% set problems = [] if rows or tags else ['has no rules. Add some, or remove the test.'] %}
  {% for unmatched in tags | reject('in', spellings.values() | list) %}
    {% do problems.append('has no rule with the tag ' ~ tojson(unmatched) ~ '. Correct the tag, or add rules that have it.') %}
  {% endfor %}
  {{ return({'rows': rows, 'problems': problems}) }}
{% endmacro %}
