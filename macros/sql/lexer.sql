{# SQL read as text. This is the one place that knows what is quoted text and what is a comment. #}

{# A pattern for the quoted text in `sql`. A dollar quote ends with the tag that it began with. #}
{% macro _quoted_text_pattern(sql) %}
  {% set engine, escaping = sluice._engine(), "'(?:[^'\\\\]|\\\\[\\s\\S]|'')*'" %}
  {% if engine.backslash_escapes %}
    {% set more = engine.more_quotes ~ '|' if engine.more_quotes else '' %}
    {{ return(more ~ escaping ~ '|"(?:[^"\\\\]|\\\\[\\s\\S])*"|`[^`]*`') }}
  {% endif %}
  {% set forms = ['\\b[eE]' ~ escaping, "'(?:[^']|'')*'", '"[^"]*"', '`[^`]*`'] %}
  {% for tag in modules.re.findall('\\$((?:[^\\W\\d]\\w*)?)(?=\\$)', sql) | unique(case_sensitive=true) %}
    {% do forms.append('\\$' ~ tag ~ '\\$[\\s\\S]*?\\$' ~ tag ~ '\\$') %}
  {% endfor %}
  {{ return(forms | join('|')) }}
{% endmacro %}


{# `sql` cut into pairs of a kind and its text. The kinds are `quoted`, `comment` and `code`. A piece of code is one
   word, a run of spaces or one other character. #}
{% macro _sql_pieces(sql) %}
  {% set pattern = '(' ~ sluice._quoted_text_pattern(sql | string) ~ ')|(' ~ sluice._comment_pattern() ~ ')|(\\w+|\\s+|[\\s\\S])' %}
  {% set pieces = [] %}
  {% for quoted, comment, code in modules.re.findall(pattern, sql | string) %}
    {% do pieces.append(('quoted', quoted) if quoted else ('comment', comment) if comment else ('code', code)) %}
  {% endfor %}
  {{ return(pieces) }}
{% endmacro %}


{# `sql` at the same length, with quoted text, comments and the insides of brackets blanked, so that a search of it
   finds the outer structure only. With `types`, the angle brackets of a type count too. #}
{% macro _outline(sql, types=false) %}
  {% set open, outline = [], [] %}
  {% for kind, text in sluice._sql_pieces(sql) %}
    {% if open and open[-1] ~ text in ['()', '<>'] %}
      {% do open.pop() %}
    {% endif %}
    {% do outline.append('_' * text | length if open or kind != 'code' else text) %}
    {% if text == '(' or (text == '<' and types and '(' not in open) %}
      {% do open.append(text) %}
    {% endif %}
  {% endfor %}
  {{ return(outline | join) }}
{% endmacro %}


{# The terms of a comma-separated list. #}
{% macro _split_terms(text, types=false) %}
  {% set terms, at = [], namespace(start=0) %}
  {% for blanked in sluice._outline(text, types).split(',') %}
    {% do terms.append((text | string)[at.start:at.start + blanked | length] | trim) %}
    {% set at.start = at.start + blanked | length + 1 %}
  {% endfor %}
  {{ return(terms | select | list) }}
{% endmacro %}


{# `sql` without the qualifier of each column that one of the lower-case `names` qualifies. #}
{% macro _without_qualifiers(sql, names) %}
  {% set kept = [] %}
  {% for _, text in sluice._sql_pieces(sql) %}
    {% if text == '.' and kept and kept[-1].strip('"`') | lower in names and kept[-2:-1] != ['.'] %}
      {% do kept.pop() %}
    {% else %}
      {% do kept.append(text) %}
    {% endif %}
  {% endfor %}
  {{ return(kept | join) }}
{% endmacro %}


{# A model's query, fit to stand in brackets. Its semicolon may have comments after it. #}
{% macro _without_final_semicolon(sql) %}
  {% if ';' in sql %}
    {% set last = sql.rsplit(';', 1) %}
    {% if not sluice._code_of(last[1]) and sluice._code_of(last[0] ~ ';x').endswith(';x') %}
      {{ return(last[0]) }}
    {% endif %}
  {% endif %}
  {{ return(sql) }}
{% endmacro %}


{# `sql` with `term` first in the partition of each of its windows. #}
{% macro _partitioned_by(sql, term) %}
  {% set parts = [] %}
  {% for part in modules.re.split('(' ~ sluice._quoted_text_pattern(sql) ~ ')', sluice._without_comments(sql)) %}
    {% set code = modules.re.sub('(?i)\\bover\\s*\\((?!\\s*partition\\s)', 'over (<first> ', part) %}
    {% set code = modules.re.sub('(?i)\\bover\\s*\\(\\s*partition\\s+by\\b', 'over (<first>,', code) %}
    {% do parts.append(code | replace('<first>', 'partition by ' ~ term) if loop.index is odd else part) %}
  {% endfor %}
  {{ return(parts | join) }}
{% endmacro %}


{# Whether `text` is fit to stand between quotes as it is. #}
{% macro _fits_in_quotes(text) %}
  {{ return(sluice._sql_pieces("'" ~ text ~ "'") | length == 1) }}
{% endmacro %}


{# A comment just inside a bracket leaves no space behind, so a hash of the SQL is the same with it and without. #}
{% macro _without_comments(sql) %}
  {% if not modules.re.search('--|#|/[/*]', sql) %}
    {{ return(sql) }}
  {% endif %}
  {% set kept = [] %}
  {% for kind, text in sluice._sql_pieces(sql) %}
    {% do kept.append('\ue000' if kind == 'comment' else text) %}
  {% endfor %}
  {{ return(modules.re.sub('(\\()(?:\\s*\ue000)+\\s*|\\s*(?:\ue000\\s*)+(\\))', '\\1\\2', kept | join) | replace('\ue000', ' ')) }}
{% endmacro %}


{# Comments in brackets may have others inside them. #}
{% macro _comment_pattern() %}
  {% set engine, other, depth = sluice._engine(), '(?!/\\*|\\*/)[\\s\\S]', 6 %}
  {% set nested = ('/\\*(?:' ~ other ~ '|') * depth ~ '/\\*(?:' ~ other ~ ')*\\*/' ~ ')*\\*/' * depth %}
  {{ return('(?:' ~ engine.line_comment ~ ')[^\\n]*|' ~ ('' if engine.flat_comments else nested ~ '|') ~ '/\\*[\\s\\S]*?\\*/') }}
{% endmacro %}


{# A user's SQL, fit to stand inside other SQL. It loses a final semicolon, and a comment at its end gets a line break. #}
{% macro _as_written(sql) %}
  {{ return(sluice._with_its_end_closed(sql | string) if modules.re.search(';|--|#|//', sql | string) else sql | string | trim) }}
{% endmacro %}


{% macro _with_its_end_closed(sql) %}
  {% set whole = sluice._without_final_semicolon(sql) | trim %}
  {{ return(whole ~ '\n' if whole and sluice._sql_pieces(whole)[-1][0] == 'comment' else whole) }}
{% endmacro %}


{# SQL to search and never to run: it has no comments, no final semicolon, and nothing between its quotes. #}
{% macro _code_of(sql) %}
  {% set code = (sluice._without_comments(sql | string) | trim).rstrip(';') | trim %}
  {{ return(modules.re.sub(sluice._quoted_text_pattern(code), "''", code)) }}
{% endmacro %}
