{# Java's `$` would let a final line break through. #}
{% macro _spark_matches_whole(text, pattern) %}
  {{ return('(' ~ text ~ ' rlike ' ~ sluice._literal('\\A(?:' ~ pattern ~ ')\\z') ~ ')') }}
{% endmacro %}


{# Spark's parser stops after the first value, whatever follows. So it is given an array of the text and a marker, and
   must find the marker in second place. #}
{% macro _spark_parses_as_json(text) %}
  {% set strict = "map('allowSingleQuotes', 'false', 'allowNonNumericNumbers', 'false')" %}
  {% set array = "from_json('[' || " ~ text ~ " || ',\"sluice: end\"]', 'array<string>', " ~ strict ~ ')' %}
  {{ return('(case when ' ~ text ~ ' is not null then try_element_at(' ~ array ~ ", 2) <=> 'sluice: end' end)") }}
{% endmacro %}


{# The real test drops `flags`, with a warning, and takes an empty match for none. #}
{% macro _spark_peer_regex_matches(value, pattern, flags) %}
  {{ return('length(regexp_extract(' ~ value ~ ', ' ~ pattern ~ ', 0)) > 0') }}
{% endmacro %}


{# Spark would read a value without a zone in the session's, so it goes through text that names UTC. #}
{% macro _spark_epoch_seconds(moment) %}
  {{ return("cast(case when typeof(" ~ moment ~ ") in ('date', 'timestamp_ntz')"
    ~ ' then cast(cast(cast(' ~ moment ~ " as timestamp_ntz) as string) || 'Z' as timestamp)"
    ~ ' else cast(' ~ moment ~ ' as timestamp) end as double)') }}
{% endmacro %}
