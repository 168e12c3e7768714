{% macro _bigquery_matches_whole(text, pattern) %}
  {{ return('regexp_contains(collate(' ~ text ~ ", ''), " ~ sluice._literal('\\A(?:' ~ pattern ~ ')\\z') ~ ')') }}
{% endmacro %}


{# BigQuery's parser refuses a number that no float holds, which JSON does have. #}
{% macro _bigquery_parses_as_json(text) %}
  {{ return(sluice._folds_as_json('collate(' ~ text ~ ", '')")) }}
{% endmacro %}


{% macro _bigquery_peer_regex_matches(value, pattern, flags) %}
  {{ return('regexp_instr(' ~ value ~ ', ' ~ ("'(?" ~ flags ~ ")' || " if flags else '') ~ pattern ~ ') > 0') }}
{% endmacro %}


{% macro _bigquery_epoch_seconds(moment) %}
  {{ return('(unix_micros(cast(' ~ moment ~ ' as timestamp)) / 1000000)') }}
{% endmacro %}
