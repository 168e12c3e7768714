{# SQL read as text. This is the one place that knows what is quoted text and what is a comment. #}

{% macro _quoted_text_pattern() %}
  {% set engine, escaping = sluice._engine(), "'(?:[^'\\\\]|\\\\[\\s\\S]|'')*'" %}
  {% if engine.backslash_escapes %}
    {% set more = engine.more_quotes ~ '|' if engine.more_quotes else '' %}
    {{ return(more ~ escaping ~ '|"(?:[^"\\\\]|\\\\[\\s\\S])*"|`[^`]*`') }}
  {% endif %}
  {{ return('\\b[eE]' ~ escaping ~ "|'(?:[^']|'')*'" ~ '|"[^"]*"|`[^`]*`|\\$\\$[\\s\\S]*?\\$\\$') }}
{% endmacro %}


{# `sql` cut into pairs of a kind and its text. The kinds are `quoted`, `comment` and `code`. A piece of code is one
   word, a run of spaces or one other character. #}
{% macro _sql_pieces(sql) %}
  {% set comment_pattern = '(?:' ~ sluice._engine().line_comment ~ ')[^\\n]*|/\\*[\\s\\S]*?\\*/' %}
  {% set pattern = '(' ~ sluice._quoted_text_pattern() ~ ')|(' ~ comment_pattern ~ ')|(\\w+|\\s+|[\\s\\S])' %}
  {% set pieces = [] %}
  {% for quoted, comment, code in modules.re.findall(pattern, sql | string) %}
    {% do pieces.append(('quoted', quoted) if quoted else ('comment', comment) if comment else ('code', code)) %}
  {% endfor %}
  {{ return(pieces) }}
{% endmacro %}


{# SQL without its comments and its final semicolon. With `keep_text=false`, quoted text is emptied as well. #}
{% macro _bare_sql(sql, keep_text=true) %}
  {% set code = sluice._without_comments(sql | string) if modules.re.search('--|#|/[/*]', sql | string) else sql | string %}
  {% set bare = (code | trim).rstrip(';') | trim %}
  {{ return(bare if keep_text else modules.re.sub(sluice._quoted_text_pattern(), "''", bare)) }}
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
    {% if not sluice._bare_sql(last[1]) and sluice._bare_sql(last[0] ~ ';x', keep_text=false).endswith(';x') %}
      {{ return(last[0]) }}
    {% endif %}
  {% endif %}
  {{ return(sql) }}
{% endmacro %}


{# `sql`, which has no comments, with `term` first in the partition of each of its windows. #}
{% macro _partitioned_by(sql, term) %}
  {% set parts = [] %}
  {% for part in modules.re.split('(' ~ sluice._quoted_text_pattern() ~ ')', sql) %}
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


{% macro _without_comments(sql) %}
  {% set kept = [] %}
  {% for kind, text in sluice._sql_pieces(sql) %}
    {% do kept.append(' ' if kind == 'comment' else text) %}
  {% endfor %}
  {{ return(kept | join) }}
{% endmacro %}
