{# A column's own collation may be one under which Postgres refuses to match. #}
{% macro _postgres_matches_whole(text, pattern) %}
  {{ return('(' ~ text ~ ' collate "C" ~ ' ~ sluice._literal('^(?:' ~ pattern ~ ')$') ~ ')') }}
{% endmacro %}


{# Postgres 15 has no JSON parser that does not throw, and a CHECK or a view cannot call a temporary function. #}
{% macro _postgres_parses_as_json(text) %}
  {{ return(sluice._folds_as_json(text ~ ' collate "C"', ['g'])) }}
{% endmacro %}


{# NULL matches nothing here. The real test has a subquery, which a CHECK cannot. `g` only asks for more matches. #}
{% macro _postgres_peer_regex_matches(value, pattern, flags) %}
  {{ return('regexp_match(' ~ value ~ ', ' ~ pattern ~ ", '" ~ flags | replace('g', '') ~ "') is not null") }}
{% endmacro %}


{% macro _postgres_epoch_seconds(moment) %}
  {{ return('extract(epoch from ' ~ moment ~ ')') }}
{% endmacro %}
