{# SQL is read only to classify it. In doubt it gets the cautious class. #}

{# What a condition, which has no comments, depends on besides its own row, in words, or none. A word that is found is
   looked for again outside quotes. #}
{% macro _beyond_the_row(condition) %}
  {% set code = condition | lower %}
  {% for what, pattern in [
    ('a window', '\\)\\s*over\\b'),
    ('a subquery', '\\bselect\\b|\\(\\s*(from|table)\\s'),
    ('the clock', '\\b(current_(date|time|timestamp)|localtime(stamp)?)\\b|\\bunix_timestamp\\s*\\(\\s*\\)'
      ~ '|\\b(now|today|getdate|curdate|get_current_\\w+|current_local\\w+|(clock|statement|transaction)_timestamp)\\s*\\('),
    ('chance', '\\b(rand|randn|random|uuid|gen_random_uuid)\\s*\\('),
  ] if modules.re.search(pattern, code) and modules.re.search(pattern, sluice._bare_sql(code, keep_text=false)) %}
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
  {% set code = modules.re.sub(call, '', sluice._bare_sql(query, keep_text=false)) %}
  {{ return(true if modules.re.search(order_by, code) else false) }}
{% endmacro %}


{# Whether a condition is made only of these comparisons, which no value in `columns` makes throw:
     - a column with NULL, or with constants of its own kind;
     - two columns of one type.
   A function, arithmetic or a cast may throw, and so may text that meets a number. #}
{% macro _only_compares(condition, columns) %}
  {% set constant = '(?:NUMBER|(?:date |timestamp )?QUOTED|true|false)' %}
  {% set comparisons = [
    '(?:TEXT|VALUE\\d+) is (?:not )?null',
    'TEXT SIGN QUOTED',
    'TEXT (?:not )?in \\( QUOTED(?: , QUOTED)* \\)',
    'VALUE\\d+ SIGN ' ~ constant,
    'VALUE\\d+ (?:not )?in \\( ' ~ constant ~ '(?: , ' ~ constant ~ ')* \\)',
    'VALUE\\d+ (?:not )?between ' ~ constant ~ ' and ' ~ constant,
    '(VALUE\\d+) SIGN \\1\\b',
  ] %}
  {% set logic = ['true', 'false', 'and', 'or', 'not', '(', ')', ',', 'coalesce', 'case', 'when', 'then', 'else', 'end'] %}
  {% set rest = modules.re.sub(comparisons | join('|'), 'true', sluice._skeleton(condition, columns)) %}
  {{ return(not rest.split() | reject('in', logic) | list) }}
{% endmacro %}


{# The words and signs of a condition in lower case, with a space between them. These stand in capitals:
     VALUE<n>         a column of numbers, times or booleans. Columns of one type have one number
     TEXT             any other column
     NUMBER, QUOTED   constants
     SIGN             a sign of comparison #}
{% macro _skeleton(condition, columns) %}
  {% set types = dict(zip(columns | map(attribute='name') | map('lower') | list, columns | map(attribute='type') | list) | list) %}
  {% set words, numbers = [], {} %}
  {% for _, text in sluice._sql_pieces(condition) if text | trim %}
    {% set type = types.get(text.strip('"`') | lower) if text[0] not in '0123456789' else none %}
    {% if not type %}
      {% do words.append('QUOTED' if text[0] == "'" else text | lower) %}
    {% elif type | lower == 'boolean' or sluice._type_family(type) in ['number', 'time'] %}
      {% do numbers.update({type: numbers.get(type, numbers | length)}) %}
      {% do words.append('VALUE' ~ numbers[type]) %}
    {% else %}
      {% do words.append('TEXT') %}
    {% endif %}
  {% endfor %}
  {% set signed = modules.re.sub('< >|[<>!] =|[<>=]', 'SIGN', words | join(' ')) %}
  {% set numbered = modules.re.sub('(- )?\\b\\d+( \\. \\d{1,6})?\\b', 'NUMBER', signed) %}
  {{ return(modules.re.sub('\\( (TEXT|VALUE\\d+) \\)', '\\1', numbered)) }}
{% endmacro %}
