{# SQL that more than one layer makes of rules. #}

{# The array of the names of the rules that a row breaks. #}
{% macro _broken_names(rules) %}
  {% set choices = [] %}
  {% for rule in rules %}
    {% do choices.append((rule.violation, sluice._literal(rule.name))) %}
  {% endfor %}
  {{ return(sluice._array_where(choices)) }}
{% endmacro %}


{# Whether the array `names` has the name of one of `rules`. It is never NULL. #}
{% macro _breaks_any(rules, names='_sluice__broken') %}
  {% set found = sluice._array_has_any(names, rules | map(attribute='name') | list) if rules else none %}
  {{ return('(' ~ names ~ ' is not null and ' ~ found ~ ')' if rules else 'false') }}
{% endmacro %}


{# All the SQL that rules evaluate on the model's rows, as one text to search. #}
{% macro _sql_of(rules) %}
  {% set texts = [] %}
  {% for rule in rules %}
    {% for part in ['violation', 'scope', 'keys', 'among', 'keep_first_by', 'key'] if rule.get(part) %}
      {% do texts.append(rule[part] if rule[part] is string else rule[part] | join(', ')) %}
    {% endfor %}
    {% if rule.kind == 'orphans' and not rule.parent %}
      {% do texts.append(rule.field) %}
    {% endif %}
  {% endfor %}
  {{ return(texts | join('\n')) }}
{% endmacro %}


{# The alias for a model's rows under which `sql` can be evaluated. An ordinary test reads the table under its own
   name, or as `dbt_subquery` if it has a `where`, and may put that before a column. #}
{% macro _name_for_rows(node, sql) %}
  {% set qualifiers = modules.re.findall('("[^"]+"|`[^`]+`|\\b[A-Za-z_]\\w*)\\s*\\.', sql) %}
  {% for qualifier in qualifiers if qualifier.strip('"`') | lower in [(node.alias or node.name) | lower, 'dbt_subquery'] %}
    {{ return(qualifier) }}
  {% endfor %}
  {{ return('_sluice_offered') }}
{% endmacro %}


{# An ORDER BY that is the same on every engine: NULL is never first unless the user says so. #}
{% macro _ordering(given) %}
  {% set terms = [] %}
  {% for term in sluice._split_terms(sluice._without_comments(sluice._as_list(given) | join('\n, '))) %}
    {% do terms.append(term if modules.re.search('(?i)\\bnulls\\s+(first|last)$', term) else term ~ ' nulls last') %}
  {% endfor %}
  {{ return(terms | join(', ')) }}
{% endmacro %}


{# The words of a rule's SQL that are names of columns, in lower case and without quotes. A column may be called `date` or
   `year`, so the words of functions, types and constants are left out by where they stand. #}
{% macro _names_read_by(rule) %}
  {% set sql, words, names = [sluice._sql_of([rule])], [], [] %}
  {% for value in (rule.arguments.values() if rule.kind == 'table' else []) if value is string or value is sequence %}
    {% do sql.extend(sluice._as_list(value)) %}
  {% endfor %}
  {% for kind, text in sluice._sql_pieces(sql | join(', ')) if kind != 'comment' and text | trim %}
    {% do words.append("'" if text[0] == "'" else text | lower) %}
  {% endfor %}
  {% for before, word, after in zip([''] + words, words, words[1:] + ['']) %}
    {% if before not in ['as', ':', "'"] and after not in ['(', "'"] and (before, after) != ('(', 'from') %}
      {% do names.append(word) %}
    {% endif %}
  {% endfor %}
  {{ return(sluice._unquoted(names)) }}
{% endmacro %}


{# The names of columns that a setting in a model's `meta` lists, as a list or with commas between them. #}
{% macro _names_in_meta(node, setting) %}
  {% set given = sluice._meta(node).get(setting) %}
  {{ return(sluice._split_terms(sluice._as_list(given) | join(',')) if given else []) }}
{% endmacro %}


{# The query of a rule's own test, over `rows`, which is a relation or a subquery with an alias. #}
{% macro _test_query(rule, rows) %}
  {% set package, name = rule.test.type.split('.') %}
  {% set judged = '(select * from ' ~ rows ~ ' where ' ~ rule.scope ~ ') dbt_subquery' if rule.scope else rows %}
  {{ return((dbt if package == 'dbt' else context[package])['test_' ~ name](model=judged, **rule.arguments)) }}
{% endmacro %}


{# An ordinary test never sees the rows outside its `where`, so a window must not see them either. #}
{% macro _within_scope(violation, scope) %}
  {% set windowed = sluice._beyond_the_row(violation) == 'a window' %}
  {% set inner = sluice._partitioned_by(violation, 'coalesce((' ~ scope ~ '), false)') if windowed else violation %}
  {{ return('case when ' ~ scope ~ ' then ' ~ inner ~ ' else false end') }}
{% endmacro %}


{# Those of `columns` that one of `rules` reads. #}
{% macro _columns_read_by(rules, columns) %}
  {% set names, read = [], [] %}
  {% for rule in rules %}
    {% do names.extend(sluice._names_read_by(rule)) %}
  {% endfor %}
  {% for column in columns if column.name | lower in names %}
    {% do read.append(column) %}
  {% endfor %}
  {{ return(read) }}
{% endmacro %}
