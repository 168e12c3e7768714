{% macro _duckdb_matches_whole(text, pattern) %}
  {{ return('regexp_full_match(' ~ text ~ ', ' ~ sluice._literal(pattern) ~ ')') }}
{% endmacro %}


{# DuckDB's parser also takes NaN, Infinity and a comma before a closing bracket, which JSON does not have. It
   refuses an escape for half of a surrogate pair, which JSON does have. #}
{% macro _duckdb_parses_as_json(text) %}
  {% set outside_strings = 'regexp_replace(' ~ text ~ ', ' ~ sluice._literals(['"(?:[^"\\\\]|\\\\.)*"', '0', 'g']) ~ ')' %}
  {% set lenient = 'regexp_matches(' ~ outside_strings ~ ', ' ~ sluice._literal('(?i)nan|inf|,\\s*[\\]}]') ~ ')' %}
  {% set whole = 'regexp_replace(' ~ text ~ ', ' ~ sluice._literals(['(\\\\u)[dD]', '\\10', 'g']) ~ ')' %}
  {{ return('(json_valid(' ~ whole ~ ') and not ' ~ lenient ~ ')') }}
{% endmacro %}


{% macro _duckdb_peer_regex_matches(value, pattern, flags) %}
  {{ return('regexp_matches(' ~ value ~ ', ' ~ pattern ~ ", '" ~ flags ~ "')") }}
{% endmacro %}


{% macro _duckdb_epoch_seconds(moment) %}
  {{ return('epoch(' ~ moment ~ ')') }}
{% endmacro %}


{% macro _duckdb_read_local_yaml(root, paths) %}
  {% set files, whole_paths = {}, [] %}
  {% for path in paths %}
    {% do whole_paths.append(root ~ path) %}
  {% endfor %}
  {% if sluice._fetch("select 1 as allowed where current_setting('enable_external_access')") %}
    {% for file in sluice._fetch('select filename, content from read_text([' ~ sluice._literals(whole_paths) ~ '])') %}
      {% do files.update({file.filename[root | length:]: fromyaml(file.content) or {}}) %}
    {% endfor %}
  {% endif %}
  {{ return(files) }}
{% endmacro %}
