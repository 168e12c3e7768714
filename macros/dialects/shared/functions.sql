{# The functions that rules need and that standard SQL lacks. An engine without them can have every other rule. #}

{% macro _refuse_function(what) %}
  {% do sluice._refuse(['sluice cannot ' ~ what ~ ' on the adapter ' ~ target.type ~ '. That works on DuckDB, Postgres and Delta.']) %}
{% endmacro %}


{# Whether all of `text` matches, in SQL that a CHECK may hold. A pattern must keep to what RE2, Postgres and Java share. #}
{% macro _matches_whole(text, pattern) %}
  {{ return(adapter.dispatch('matches_whole', 'sluice')(text, pattern)) }}
{% endmacro %}

{% macro default__matches_whole(text, pattern) %}
  {% do sluice._refuse_function('run expect_valid') %}
{% endmacro %}


{# Whether `text` is JSON, in SQL that a CHECK may hold. It is NULL for NULL. #}
{% macro _is_json(text) %}
  {{ return(adapter.dispatch('parses_as_json', 'sluice')(text)) }}
{% endmacro %}

{% macro default__parses_as_json(text) %}
  {% do sluice._refuse_function('run expect_valid') %}
{% endmacro %}


{# Whether dbt_expectations finds the quoted `pattern` in `value`. Its answer differs by engine, and so does this. #}
{% macro _peer_regex_matches(value, pattern, flags) %}
  {{ return(adapter.dispatch('peer_regex_matches', 'sluice')(value, pattern, flags)) }}
{% endmacro %}

{% macro default__peer_regex_matches(value, pattern, flags) %}
  {% do sluice._refuse_function('enforce the regex tests of dbt_expectations') %}
{% endmacro %}


{# A date or a timestamp as seconds since 1970, whatever the session's zone. A value that has no zone is in UTC. #}
{% macro _epoch(moment) %}
  {{ return(adapter.dispatch('epoch_seconds', 'sluice')(moment)) }}
{% endmacro %}

{% macro default__epoch_seconds(moment) %}
  {% do sluice._refuse_function('run its tests of time') %}
{% endmacro %}


{% macro _is_date(moment) %}
  {{ return(adapter.dispatch('has_date_type', 'sluice')(moment)) }}
{% endmacro %}

{% macro default__has_date_type(moment) %}
  {{ return('lower(typeof(' ~ moment ~ ")) = 'date'") }}
{% endmacro %}


{# The content of each of the YAML files at `paths` under the folder `root`, by path. Only an engine that runs inside
   dbt's process can read them. #}
{% macro _local_yaml(root, paths) %}
  {{ return(adapter.dispatch('read_local_yaml', 'sluice')(root, paths) if paths else {}) }}
{% endmacro %}

{% macro default__read_local_yaml(root, paths) %}
  {{ return({}) }}
{% endmacro %}
