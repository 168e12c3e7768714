{# What can be wrong with the place where rules are declared. #}

{# Why a node can have no rules, with what to do instead, or none. #}
{% macro _no_gate_because(node) %}
  {% set downstream = 'Put the rule on a model that selects from it, or set `on_violation: none` to keep an ordinary test.' %}
  {% set materialized = node.config.get('materialized') %}
  {% if sluice._no_dialect() %}
    {{ return(sluice._no_dialect() ~ '. Rules work on DuckDB, Postgres and Delta.') }}
  {% elif node.resource_type == 'test' and node.get('test_metadata') %}
    {{ return('dbt does not write a source, so there is no write to gate. ' ~ downstream) }}
  {% elif node.resource_type == 'test' %}
    {{ return('a singular test belongs to no model. Make it a generic test of the model, or set `on_violation: none`.') }}
  {% elif node.resource_type != 'model' %}
    {{ return('the write of a ' ~ node.resource_type ~ ' does not pass the gate. ' ~ downstream) }}
  {% elif node.language != 'sql' %}
    {{ return('the write of a Python model does not pass the gate. ' ~ downstream) }}
  {% elif materialized == 'ephemeral' %}
    {{ return('an ephemeral model is never written. Make it a view. Or: ' ~ downstream) }}
  {% elif materialized not in ['table', 'incremental', 'view'] + sluice._native_materializations() %}
    {{ return('the materialization ' ~ materialized ~ ' does not pass the gate. Use table, incremental or view. Or: ' ~ downstream) }}
  {% elif materialized == 'view' and node.config.get('view_update_via_alter') %}
    {{ return('with `view_update_via_alter` the view changes without passing the gate. Set that to false.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{% macro _model_problems(node, tests) %}
  {% set problems = [] %}
  {% set copied = node.config.materialized in ['table', 'incremental', 'view'] %}
  {% if copied and sluice._declared_policy(node) and not var('sluice_quarantine_schema', none) %}
    {% do problems.append('it has a ' ~ sluice._declared_policy(node) ~ ', and the copies that sluice makes of its rows '
      ~ 'would not. Set the var sluice_quarantine_schema to a schema that only the right people can read.') %}
  {% endif %}

  {% set meta = sluice._meta(node) %}
  {% set known = ['quarantine_exclude', 'quarantine_ignore', 'quarantine_grants', 'contract_on_violation'] %}
  {% for key in meta if key not in known and sluice._slip_for(key, known) %}
    {% do problems.append('`' ~ key ~ '` in meta does nothing. Write `' ~ sluice._slip_for(key, known) ~ '`.') %}
  {% endfor %}
  {% for key in known if key in node.config %}
    {% do problems.append('`' ~ key ~ '` in config does nothing. Move it under `meta`.') %}
  {% endfor %}
  {% if node.config.materialized == 'incremental' %}
    {% do problems.extend(sluice._strategy_problems(node, tests | map(attribute='action') | list)) %}
  {% endif %}
  {{ return(problems) }}
{% endmacro %}


{# What a model's config hides rows or values with, or none. #}
{% macro _declared_policy(node) %}
  {% for column in node.columns.values() if column.get('column_mask') or (column.get('config') or {}).get('column_mask') %}
    {{ return('column mask') }}
  {% endfor %}
  {{ return('row filter' if node.config.get('row_filter') else none) }}
{% endmacro %}


{% macro _is_native(node) %}
  {{ return(node.resource_type == 'model' and node.config.materialized in sluice._native_materializations()) }}
{% endmacro %}


{# Combinations with an incremental strategy that would lose rows. #}
{% macro _strategy_problems(node, actions) %}
  {% set strategy = sluice._strategy(node) %}
  {% set excluded = sluice._as_list(sluice._meta(node).get('quarantine_exclude')) %}
  {% set problems = [] %}
  {% if strategy.deletes_unmatched and ('drop' in actions or 'quarantine' in actions) %}
    {% do problems.append('its merge changes rows that the source lacks, so withholding a row would delete its earlier version. '
      ~ 'Use `warn` or `fail`, or withhold rows in a model upstream.') %}
  {% endif %}
  {% for key in strategy.key if key.strip('"`') | lower in excluded | map('string') | map('trim') | map('lower') | list %}
    {% do problems.append('`quarantine_exclude` has the unique_key ' ~ key.strip('"`') ~ ', without which a held row can never leave. Remove it there.') %}
  {% endfor %}
  {% if 'quarantine' in actions and sluice._switch('sluice_replay') and sluice._no_replay_because(node, strategy) %}
    {% do problems.append(sluice._no_replay_because(node, strategy)) %}
  {% endif %}
  {{ return(problems) }}
{% endmacro %}


{# Why none of a model's held rows can be replayed, with what to do instead, or none. #}
{% macro _no_replay_because(node, strategy) %}
  {% if strategy.replaces_range or node.config.get('incremental_strategy') == 'microbatch' %}
    {{ return('replay cannot work with the strategy ' ~ node.config.incremental_strategy ~ ', which writes whole ranges: the held '
      ~ 'rows would replace the good rows around them. Run the range again instead, without sluice_replay.') }}
  {% elif not strategy.plain %}
    {{ return('replay cannot tell what this ' ~ strategy.name ~ ' would do with a held row. '
      ~ 'Offer the rows again from their source, without sluice_replay.') }}
  {% elif sluice._as_list(sluice._meta(node).get('quarantine_exclude')) %}
    {{ return('replay would write NULL for the columns in `quarantine_exclude`. Offer the rows again from their source.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# `on_violation` on a model or a column, and not on a test, declares nothing. #}
{% macro _stray_actions(node) %}
  {% set problems = [] %}
  {% for holder in [node] + (node.get('columns') or {}).values() | list %}
    {% set config = holder.get('config') or {} %}
    {% if 'on_violation' in config or 'on_violation' in (config.get('meta') or holder.get('meta') or {}) %}
      {% do problems.append('`on_violation` on ' ~ ('the ' ~ node.resource_type if loop.first else 'the column ' ~ holder.name)
        ~ ' does nothing. Put it in the `config: {meta: ...}` of a test, or under `data_tests` in dbt_project.yml.') %}
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}
