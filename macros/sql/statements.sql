{# Sending SQL to the engine. #}

{# Runs a statement in the node's transaction, where the engine has them. #}
{% macro _run(sql) %}
  {% do sluice._remember('uncommitted:' ~ thread_id, true) %}
  {% do adapter.execute(sql, auto_begin=true, fetch=false) %}
{% endmacro %}


{# The rows of a query, each a dict with lower-case keys. #}
{% macro _fetch(sql) %}
  {% do sluice._remember('uncommitted:' ~ thread_id, true) %}
  {% set table = adapter.execute(sql, auto_begin=true, fetch=true)[1] %}
  {% set names, rows = table.column_names | map('lower') | list, [] %}
  {% for values in table.rows %}
    {% do rows.append(dict(zip(names, values) | list)) %}
  {% endfor %}
  {{ return(rows) }}
{% endmacro %}


{# Runs statements in order, in as few round trips as the engine allows. #}
{% macro _run_all(statements) %}
  {% for sql in ([statements | join('\n;\n')] if statements and sluice._engine().scripts else statements) %}
    {% do sluice._run(sql) %}
  {% endfor %}
{% endmacro %}


{# The same, and then the rows of `query`. #}
{% macro _fetch_after(statements, query) %}
  {% set together = sluice._engine().scripts %}
  {% do sluice._run_all(statements) if not together %}
  {{ return(sluice._fetch((statements + [query]) | join('\n;\n') if together else query)) }}
{% endmacro %}


{# The number of `rows`, which can stand after `from`, once the statements `first` have run. #}
{% macro _count_rows(rows, first=[]) %}
  {{ return(sluice._fetch_after(first, 'select count(*) as found from ' ~ rows ~ ' as _sluice_counted')[0].found | int) }}
{% endmacro %}


{# For a read before a model's own transaction. An earlier model on this thread may have left dbt to commit its statements. #}
{% macro _forget_uncommitted() %}
  {% do sluice._take('uncommitted:' ~ thread_id) %}
{% endmacro %}


{# Commits where dbt will not, as in the hooks around a run. dbt refuses a commit when no statement has begun a transaction. #}
{% macro _commit() %}
  {% do adapter.commit() if sluice._engine().transactions and sluice._take('uncommitted:' ~ thread_id) %}
{% endmacro %}
