{# A column's own collation may be one under which Postgres refuses to match. #}
{% macro postgres__matches_whole(text, pattern) %}
  {{ return('(' ~ text ~ ' collate "C" ~ ' ~ sluice._literal('^(?:' ~ pattern ~ ')$') ~ ')') }}
{% endmacro %}


{# Postgres 15 has no JSON parser that does not throw, and a CHECK or a view cannot call a temporary function. So the
   text is rewritten until one character is left: `#` stands for a string, and `0` for any other value. Escapes go
   first, along with any `#` of the text's own. Each of the last steps folds the innermost arrays and objects. #}
{% macro postgres__parses_as_json(text) %}
  {% set deepest = 32 %}
  {% set steps = [
    ('\\\\["\\\\/bfnrt]|\\\\u[0-9A-Fa-f]{4}|#', '_'),
    ('"[^"\\\\\\x00-\\x1f]*"', '#'),
    ('-?(?:0|[1-9][0-9]*)(?:[.][0-9]+)?(?:[eE][+-]?[0-9]+)?|true|false|null', '0'),
    ('[ \\t\\n\\r]+', ''),
  ] + [('\\[(?:[#0](?:,[#0])*)?\\]|[{](?:#:[#0](?:,#:[#0])*)?[}]', '0')] * deepest %}
  {% set calls = [] %}
  {% for pattern, replacement in steps %}
    {% do calls.append(', ' ~ sluice._literals([pattern, replacement, 'g']) ~ ')') %}
  {% endfor %}
  {{ return(sluice._matches_whole('regexp_replace(' * steps | length ~ text ~ ' collate "C"' ~ calls | join, '[#0]')) }}
{% endmacro %}


{# NULL matches nothing here. The real test has a subquery, which a CHECK cannot. `g` only asks for more matches. #}
{% macro postgres__peer_regex_matches(value, pattern, flags) %}
  {{ return('regexp_match(' ~ value ~ ', ' ~ pattern ~ ", '" ~ flags | replace('g', '') ~ "') is not null") }}
{% endmacro %}


{% macro postgres__epoch_seconds(moment) %}
  {{ return('extract(epoch from ' ~ moment ~ ')') }}
{% endmacro %}


{% macro postgres__has_date_type(moment) %}
  {{ return('cast(pg_typeof(' ~ moment ~ ") as text) = 'date'") }}
{% endmacro %}
