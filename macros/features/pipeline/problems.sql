{# What is wrong with a node's settings for the pipeline, as far as it can be told before the run. #}
{% macro _pipeline_problems(node) %}
  {% set meta, materialized, problems = sluice._meta(node), sluice._materialized(node), [] %}
  {% for setting, takers, words in [
    ('withhold_together', ['table', 'incremental', 'snapshot'], 'a table, an incremental model or a snapshot'),
    ('release_stamp', ['table', 'incremental'], 'a table or an incremental model'),
  ] if meta.get(setting) and (materialized not in takers or sluice._no_gate_because(node)) %}
    {% do problems.append('`' ~ setting ~ '` works on ' ~ words ~ ' whose SQL passes the gate. Make it one, or remove the setting.') %}
  {% endfor %}
  {% for setting in ['withhold_together', 'release_stamp', 'reads_late_rows'] if setting in node.config %}
    {% do problems.append('`' ~ setting ~ '` in config does nothing. Move it under `meta`.') %}
  {% endfor %}
  {% if sluice._reads_late_rows(node) and materialized != 'incremental' %}
    {% do problems.append('`reads_late_rows` describes the filter of an incremental model, and this is not one. Remove the setting.') %}
  {% endif %}
  {% do problems.append(sluice._stamp_problem(node)) if meta.get('release_stamp') and not problems %}
  {% do problems.append(sluice._why_it_cannot_read_again(node)) if materialized == 'incremental' and sluice._asks_if_behind(node) %}
  {{ return(problems) }}
{% endmacro %}


{% macro _asks_if_behind(node) %}
  {{ return('sluice.is_behind(' in modules.re.sub('[{][#][\\s\\S]*?[#][}]|--.*', '', node.raw_code or '')) }}
{% endmacro %}


{# Why it is not safe for an incremental model to be offered all its rows again, with what to do instead, or none. #}
{% macro _why_it_cannot_read_again(node) %}
  {% set strategy, config = sluice._strategy(node), node.config %}
  {% set instead = ' Or remove the call, and mend the model with --full-refresh or `reads_late_rows`.' %}
  {% if config.get('incremental_strategy') == 'microbatch' or strategy.name == 'replace_where' or strategy.range not in [none, 'true'] %}
    {{ return('is_behind() cannot make it read everything, because it writes one range at a time. Use a merge.' ~ instead) }}
  {% elif strategy.name == 'insert_overwrite' %}
    {{ return(none) }}
  {% elif strategy.name not in ['merge', 'delete+insert'] or not strategy.key %}
    {{ return('is_behind() would have it read every row again, which would double them. Make it a merge with a `unique_key`.' ~ instead) }}
  {% elif config.get('predicates') or config.get('incremental_predicates') %}
    {{ return('is_behind() would double the rows that its `incremental_predicates` hide from the write. Remove those.' ~ instead) }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# A stamp must not move a row to another key or range, nor move the model's own filter past rows that are yet to come. #}
{% macro _stamp_problem(node) %}
  {% set names = sluice._unquoted(sluice._names_in_meta(node, 'release_stamp')) %}
  {% set strategy = sluice._strategy(node) if node.config.materialized == 'incremental' else sluice._no_strategy() %}
  {% set placing = strategy.key + strategy.replaced_by + [strategy.range or '', node.config.get('event_time') or ''] %}
  {% set own = ' Give the model a column for this alone, such as `current_timestamp as published_at`.' %}
  {% if names | length != 1 %}
    {{ return('`release_stamp` is ' ~ tojson(names) ~ '. Name one column.') }}
  {% elif sluice._columns_in(placing | join(' '), sluice._untyped_columns(names)) %}
    {{ return('`release_stamp` has ' ~ names[0] ~ ', which is part of its key, its partitions or its `event_time`.' ~ own) }}
  {% endif %}
  {% set latest = '(?i)\\bmax\\s*\\([^)]*\\b' ~ modules.re.escape(names[0]) ~ '\\b((?!\\bfrom\\b)[^;])*\\bfrom\\s+\\{\\{-?\\s*this\\b' %}
  {% if modules.re.search(latest, node.raw_code) and names[0] not in sluice._run_columns(node, node.raw_code) %}
    {{ return('`release_stamp` has ' ~ names[0] ~ ", on which the model's own filter depends. A stamp there would make it skip rows "
      ~ 'that are yet to come.' ~ own) }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}
