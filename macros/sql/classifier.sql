{# SQL is read only to classify it. In doubt it gets the cautious class. #}

{# What a condition depends on besides its own row, in words, or none. A word that is found is looked for again outside
   quotes and comments. #}
{% macro _beyond_the_row(condition) %}
  {% set code = condition | lower %}
  {% for what, pattern in [
    ('a window', '[)/\\n]\\s*over\\b'),
    ('a subquery', '\\bselect\\b|\\(\\s*(from|table)\\s'),
    ('the clock', '\\b(current_(date|time|timestamp)|localtime(stamp)?)\\b|\\bunix_timestamp\\s*\\(\\s*\\)'
      ~ '|\\b(now|today|getdate|curdate|get_current_\\w+|current_local\\w+|(clock|statement|transaction)_timestamp)\\s*\\('),
    ('chance', '\\b(rand|randn|random|uuid|gen_random_uuid)\\s*\\('),
  ] if modules.re.search(pattern, code) and modules.re.search(pattern, sluice._code_of(code)) %}
    {{ return(what) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}


{# Whether a query has an `order by` that is not a window's or an aggregate's. #}
{% macro _sorts_rows(query) %}
  {% set order_by = '(?i)\\border\\s+by\\b' %}
  {% if not modules.re.search(order_by, query) %}
    {{ return(false) }}
  {% endif %}
  {% set call = '(?i)\\w\\s*\\((?!\\s*(?:select|with|from)\\b)(?:[^()]|\\([^()]*\\))*\\)' %}
  {% set code = modules.re.sub(call, '', sluice._code_of(query)) %}
  {{ return(true if modules.re.search(order_by, code) else false) }}
{% endmacro %}


{# Whether a condition is made only of comparisons that no value in `columns` makes throw: of a column with NULL, with
   constants of its own kind, or with a column of its own type. Arithmetic, a cast and most functions may throw, and so may
   text that meets a number. #}
{% macro _only_compares(condition, columns) %}
  {% set text = '(?:TEXT|QUOTED|DIGITS|DAY)' %}
  {% set steps = [
    ('(?:lower|upper|trim) \\( TEXT \\)', 'TEXT'),
    ('cast \\( (?:' ~ text ~ '|(?:NUMBER|TIME)\\d*) as (?:text|string|varchar) \\)', 'TEXT'),
    ('length \\( TEXT \\)', 'NUMBER'),
    ('\\( ((?:TEXT|NUMBER|TIME|OTHER)\\d*|true) \\)(?= SIGN| is | not | in | like | between )', '\\1'),
    ('(?:(?:TEXT|NUMBER|TIME|OTHER)\\d*|true) is (?:not )?null', 'true'),
    ('((?:NUMBER|TIME)\\d+) SIGN \\1\\b|FIGURE SIGN FIGURE|true SIGN (?:true|false)|TEXT (?:not )?like QUOTED', 'true'),
  ] %}
  {% for value, constant in [('TEXT', text), ('NUMBER\\d*', '(?:FIGURE|DIGITS)'), ('TIME\\d+', '(?:date |timestamp )?DAY')] %}
    {% set listed, bounds = 'in \\( ' ~ constant ~ '(?: , ' ~ constant ~ ')* \\)', 'between ' ~ constant ~ ' and ' ~ constant %}
    {% do steps.append((value ~ ' (?:SIGN ' ~ constant ~ '|(?:not )?(?:' ~ listed ~ '|' ~ bounds ~ '))', 'true')) %}
  {% endfor %}
  {% set rest = namespace(text=sluice._skeleton(condition, columns)) %}
  {% for pattern, replacement in steps * 3 %}
    {% set rest.text = modules.re.sub(pattern, replacement, rest.text) %}
  {% endfor %}
  {% set logic = ['true', 'false', 'and', 'or', 'not', '(', ')', ',', 'coalesce', 'case', 'when', 'then', 'else', 'end'] %}
  {{ return(not rest.text.split() | reject('in', logic) | list) }}
{% endmacro %}


{# The words and signs of a condition in lower case, with a space between them. A boolean column is `true`. These stand in
   capitals:
     TEXT, NUMBER<n>, TIME<n>, OTHER<n>    columns. Those of one type have one number
     FIGURE                                a number
     DIGITS, DAY, QUOTED                   text in quotes that is a whole number, a date or a time, or anything else
     SIGN                                  a sign of comparison #}
{% macro _skeleton(condition, columns) %}
  {% set types = dict(zip(columns | map(attribute='name') | map('lower') | list, columns | map(attribute='type') | list) | list) %}
  {% set day = "'\\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\\d|3[01])( ([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d)?'$" %}
  {% set words, numbers = [], {} %}
  {% for kind, text in sluice._sql_pieces(condition) if text | trim and kind != 'comment' %}
    {% set type = types.get(text.strip('"`') | lower) if text[0] not in '0123456789' else none %}
    {% if text[0] == "'" %}
      {% do words.append('DIGITS' if modules.re.match("'-?\\d{1,9}'$", text) else 'DAY' if modules.re.match(day, text) else 'QUOTED') %}
    {% elif not type or type | lower == 'boolean' %}
      {% do words.append('true' if type else text | lower) %}
    {% else %}
      {% set family = sluice._type_family(type) | replace('null', 'other') | upper %}
      {% do numbers.update({type: numbers.get(type, numbers | length)}) %}
      {% do words.append(family if family == 'TEXT' else family ~ numbers[type]) %}
    {% endif %}
  {% endfor %}
  {% set signed = modules.re.sub('< >|[<>!] =|[<>=]', 'SIGN', words | join(' ')) %}
  {{ return(modules.re.sub('(- )?\\b\\d+( \\. \\d{1,6})?\\b', 'FIGURE', signed)) }}
{% endmacro %}


{# What a query's select lists give a name to, in order: pairs of the name in lower case and the SQL. It reads Jinja too. #}
{% macro _named_values(query) %}
  {% set named, levels = [], [{'selects': false, 'words': []}] %}
  {% for kind, text in sluice._sql_pieces(query) + [('code', 'from')] if kind != 'comment' and text | trim %}
    {% set level, word = levels[-1], text | lower %}
    {% if word in [',', ')', 'from', 'select', 'union'] and level.selects and level.words[1:] %}
      {% do named.append((level.words[-1].strip('"`') | lower, level.words[:-1] | join(' '))) if level.words[-2] not in '+-*/|.:' %}
    {% endif %}
    {% do levels.pop() if word == ')' and levels[1:] %}
    {% for open in levels %}
      {% do open.words.append(text) %}
    {% endfor %}
    {% do levels.append({'selects': false, 'words': []}) if word == '(' %}
    {% do level.update({'words': [], 'selects': level.selects if word == ',' else word == 'select'}) if word in [',', 'from', 'select'] %}
  {% endfor %}
  {{ return(named) }}
{% endmacro %}
