{# What tells one of a model's rows from another: its key, and all its columns but those that the run makes. #}

{# The `columns` of a model's key, or none. They are the first of these that is among `columns` and is kept and compared: its
   `quarantine_key`, a merge's or a snapshot's `unique_key`, a column with a `unique` test, and any other `unique_key`. That last
   one may name a group of rows, and is `unsure`. #}
{% macro _row_key(node, columns) %}
  {% set strategy = sluice._strategy(node) if node.config.materialized in ['incremental', 'snapshot'] else sluice._no_strategy() %}
  {% set candidates = [sluice._names_in_meta(node, 'quarantine_key'), strategy.key if strategy.name in ['merge', 'snapshot'] else []] %}
  {% for test in sluice._tests_of(node) if test.type in ['dbt.unique', 'dbt_utils.unique_combination_of_columns'] and not test.where %}
    {% do candidates.append(sluice._as_list(test.arguments.get('combination_of_columns') or test.arguments.get('column_name'))) %}
  {% endfor %}
  {% for terms in candidates + [strategy.key if not strategy.replaces_range else []] %}
    {% set named = sluice._columns_in(terms | join(' '), columns) if terms else [] %}
    {% set unusable = named | selectattr('excluded') | list + named | selectattr('ignored') | list + named | selectattr('per_run') | list %}
    {% if named and named | length >= terms | length and not unusable %}
      {{ return({'columns': named, 'unsure': loop.last}) }}
    {% endif %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}


{# The names, in lower case, of the values that a model's `query` makes anew in each run, such as `now() as loaded_at`. Those of
   the views and tables upstream count too. #}
{% macro _run_columns(node, query) %}
  {% set moment = run_started_at.strftime('%Y-%m-%d.%H:%M:%S') %}
  {% set marks = ['(current_|local)(date|time)\\w*', 'invocation_id\\s*\\}', 'run_started_at', invocation_id, moment,
    '(now|today|getdate|sysdate|get_current_\\w+|(clock|statement|transaction)_timestamp|random|rand|\\w*uuid\\w*)\\s*\\(\\s*\\)'] %}
  {% set rebuilt, names = ['view', 'table', 'ephemeral'], [] %}
  {% set upstream = sluice._ancestors(node, through=rebuilt) | selectattr('config.materialized', 'in', rebuilt) | list %}
  {% for text in upstream | map(attribute='raw_code') | list | reverse | list + [query] if text %}
    {% set found = modules.re.search('(?i)\\b(' ~ (marks + names) | join('|') ~ ')', text) %}
    {% for name, sql in (sluice._named_values(modules.re.sub('[{][#][\\s\\S]*?[#][}]', '', text)) if found else []) %}
      {% set is_made = modules.re.search('(?i)\\b(' ~ marks | join('|') ~ ')', sql) or sql.lower().split() | select('in', names) | list %}
      {% do names.append(name) if is_made and name not in names and modules.re.match('[\\w ]+$', name) %}
    {% endfor %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}


{# The `columns`, of which those with one of these `names` are `per_run`. Where a key tells the rows apart, they are `ignored`
   too. Elsewhere they may be all that does. #}
{% macro _with_run_columns(node, columns, names) %}
  {% set marked, ignoring = [], [] %}
  {% for column in columns %}
    {% do marked.append(dict(column, per_run=true) if column.name | lower in names and not column.ignored else column) %}
  {% endfor %}
  {% if marked == columns or not sluice._row_key(node, marked) %}
    {{ return(marked) }}
  {% endif %}
  {% for column in marked %}
    {% do ignoring.append(dict(column, ignored=true) if column.per_run else column) %}
  {% endfor %}
  {{ return(ignoring) }}
{% endmacro %}


{# Why a row with these `columns` could not be told again when it is next offered, or none. #}
{% macro _why_rows_are_not_known_again(columns) %}
  {% set made = columns | selectattr('per_run') | rejectattr('ignored') | map(attribute='name') | join(', ') %}
  {{ return('each run gives ' ~ made ~ ' a new value, and the model has no key, so sluice could not tell that a row is one which it '
    ~ 'has seen before. Set `quarantine_key` in its meta, or `quarantine_ignore: [' ~ made ~ ']`.' if made else none) }}
{% endmacro %}


{# The stage of a write that is not clean, with what only such a write needs to know. Its `ordering` is that of `_newest_first`.
   `together` has the columns by which its rows are withheld together, unless that rule is lifted.
   Its quarantine has the `late` columns that held rows may lack, and is `related` to the write if any of its rows may be. #}
{% macro _for_a_closer_look(write, stage, count) %}
  {% set names = sluice._run_columns(write.node, compiled_code) %}
  {% set columns = sluice._with_run_columns(write.node, stage.columns, names) if names else stage.columns %}
  {% do sluice._remember('run_columns:' ~ write.node.unique_id, tojson(columns | selectattr('per_run') | map(attribute='id') | list)) %}
  {% set adds = write.mode == 'incremental' and sluice._has_held_rows(stage) %}
  {% set late = sluice._late_columns(write.node, stage.quarantine) if adds and not (write.strategy.versions_by or write.batch_id) else [] %}
  {% set bucket = sluice._plain_value(stage.columns | rejectattr('excluded') | rejectattr('ignored') | list) %}
  {% set unsteady = columns | selectattr('per_run') | list + columns | selectattr('id', 'in', late | map(attribute='name') | list) | list %}
  {% set related = count.related > 0 or (adds and sluice._columns_in(bucket, unsteady) | length > 0) %}
  {{ return(dict(
    stage, columns=columns, published=columns | rejectattr('unpublished') | list, ordering=sluice._newest_first(write, count.rules),
    quarantine=dict(stage.quarantine, related=related, late=late if related else []),
    together=columns | selectattr('together') | list if sluice._together_rules(count.rules) else []
  )) }}
{% endmacro %}
