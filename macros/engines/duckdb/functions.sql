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


{# A time with a zone is written as a session in UTC writes it. A plain cast would give the text '12' and the number 12 of a
   variant one text, and equal maps two. #}
{% macro _duckdb_typed_text(value, type) %}
  {% if type == 'TIMESTAMP WITH TIME ZONE' %}
    {{ return("(cast(timezone('UTC', " ~ value ~ ") as varchar) || '+00')") }}
  {% elif modules.re.search('\\bVARIANT\\b|\\bUNION\\(', type) %}
    {{ return('cast(to_json(' ~ value ~ ') as varchar)') }}
  {% endif %}
  {{ return('cast(' ~ ('list_sort(map_entries(' ~ value ~ '))' if modules.re.match('MAP\\(.*\\)$', type) else value) ~ ' as varchar)') }}
{% endmacro %}


{% macro _duckdb_readable_text(value, type) %}
  {{ return(sluice._duckdb_exact_text(value, '') if not type or 'COLLATE' in type | upper else 'cast(' ~ value ~ ' as varchar)') }}
{% endmacro %}


{# DuckDB would read 01-02-03 as a day of the year 1, and would drop the offset of a time. #}
{% macro _duckdb_cast_in_place_or_null(value, type) %}
  {% set cast, text = 'try_cast(' ~ value ~ ' as ' ~ type ~ ')', 'cast(' ~ value ~ ' as varchar)' %}
  {% if not modules.re.match('(?i)(date|datetime|timestamp[\\w ()]*)$', type) %}
    {{ return(cast) }}
  {% endif %}
  {% set in_utc = "try_cast(timezone('UTC', try_cast(" ~ text ~ ' as timestamptz)) as ' ~ type ~ ')' %}
  {% set sql -%}
(case
    when typeof({{ value }}) <> 'VARCHAR' then {{ cast }}
    when regexp_matches({{ text }}, '^\s*-?[0-9]{1,3}[^0-9]') then null
    {%- if sluice._lacks_a_zone(type) %}
    when regexp_matches({{ text }}, ':[0-9.]+\s*[-+A-Za-z]') then {{ in_utc }}
    {%- endif %}
    else {{ cast }}
  end)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
