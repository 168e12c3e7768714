{# A view stores nothing, so it carries its rules in its own query, and is counted as it stands when dbt builds it. #}

{# What `_stage_rows` returns for a table, and the model's `query`. Judging may shuffle rows, and a filter does not. #}
{% macro _stage_view(query, others, rules) %}
  {% do sluice._run_sql_header() %}
  {% set numbered = none if sluice._is_plain_filter(rules) else sluice._numbered_in_order(query) %}
  {{ return({
    'query': query, 'rows': '(\n' ~ (numbered or query) ~ '\n)',
    'columns': sluice._query_columns(query), 'others': sluice._describe(others),
    'in_place': false, 'is_dbts': false, 'row_id': none,
    'carried': ['_sluice__row'] if numbered else [], 'order_by': '\norder by _sluice__row' if numbered else '',
  }) }}
{% endmacro %}


{% macro _judge_view(write, stage, count) %}
  {% set rules, withholding = count.rules, sluice._withholding(count.rules) %}
  {% set source = sluice._batch_source(write, rules, stage) %}
  {% set judged = '(\n' ~ sluice._judged_sql(write, rules, source) ~ '\n)' %}
  {% set wanted = sluice._wanted_counts(rules, stage.columns, source.name, judged, none) if count.suspects else none %}
  {{ return({
    'rows': judged,
    'left': '(select * from ' ~ judged ~ ' as _sluice_judged where _sluice__fate is null)',
    'written': sluice._view_query(write, withholding, stage, source),
    'counts': sluice._counts(wanted, sluice._fetch(wanted.sql)[0]) if wanted else sluice._no_counts(count.input),
  }) }}
{% endmacro %}


{# The query for the published columns of the rows that break none of `rules`. #}
{% macro _view_query(write, rules, stage, source) -%}
{%- set whole = stage.published == stage.columns -%}
{%- if not rules and whole -%}
{{ stage.query }}
{%- elif sluice._is_plain_filter(rules) -%}
select {{ '*' if whole and not stage.carried else sluice._column_list(stage.published) }} from {{ stage.rows }} as {{ source.name }}
  {%- for rule in rules %}
-- rule: {{ rule.label }}
{{ 'where' if loop.first else '  and' }} not ({{ rule.violation }})
  {%- endfor %}
{%- else -%}
select {{ sluice._column_list(stage.published) }}
from (
{{ sluice._judged_sql(write, rules, source) }}
) as _sluice_judged
where _sluice__fate is null{{ stage.order_by }}
{%- endif -%}
{%- endmacro %}


{# Whether the rules that withhold can stand in a `where`, which engines optimize best. #}
{% macro _is_plain_filter(rules) %}
  {% for rule in sluice._withholding(rules) if rule.kind != 'row' or rule.beyond == 'a window' %}
    {{ return(false) }}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}
