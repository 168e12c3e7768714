{# `regexp_like` matches the whole text, and refuses text that has a collation. #}
{% macro _snowflake_matches_whole(text, pattern) %}
  {{ return('regexp_like(collate(' ~ text ~ ", ''), " ~ sluice._literal('(' ~ sluice._engines_pattern(pattern) ~ ')') ~ ')') }}
{% endmacro %}


{# Snowflake's parser also takes single quotes, NaN and gaps in an array. #}
{% macro _snowflake_parses_as_json(text) %}
  {{ return(sluice._folds_as_json('collate(' ~ text ~ ", '')")) }}
{% endmacro %}


{% macro _snowflake_peer_regex_matches(value, pattern, flags) %}
  {{ return('regexp_instr(' ~ value ~ ', ' ~ pattern ~ ", 1, 1, 0, '" ~ flags ~ "') > 0") }}
{% endmacro %}


{# A date has whole seconds since 1970, but no smaller unit. #}
{% macro _snowflake_epoch_seconds(moment) %}
  {% set fraction = 'date_part(nanosecond, cast(' ~ moment ~ ' as timestamp_ntz)) / 1000000000' %}
  {{ return('(date_part(epoch_second, ' ~ moment ~ ') + ' ~ fraction ~ ')') }}
{% endmacro %}
