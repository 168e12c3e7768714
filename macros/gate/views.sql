{# A view stores nothing, so it carries its rules in its own query, and is counted as it stands when dbt builds it. #}
{% macro _judge_view(write, rules, stage) %}
  {% set source = sluice._batch_source(write, rules, stage) %}
  {% set checked = '(\n' ~ sluice._checked_judged_sql(write, rules, source) ~ '\n)' %}
  {% set wanted = sluice._wanted_counts(rules, stage.columns, source.name, checked, checked) %}
  {% set withholding = sluice._withholding(rules) %}
  {{ return({
    'rows': '(\n' ~ sluice._judged_sql(write, rules, source) ~ '\n)',
    'passing': sluice._view_query(write, withholding, stage, source, stage.columns),
    'written': sluice._view_query(write, withholding, stage, source, stage.published),
    'traced': none,
    'counts': sluice._counts(wanted, sluice._fetch_naming_rules(write, rules, source, wanted.sql)),
  }) }}
{% endmacro %}


{# The query for these `columns` of the rows that break none of `rules`. #}
{% macro _view_query(write, rules, stage, source, columns) -%}
{%- if not rules and columns == stage.columns -%}
{{ stage.query }}
{%- elif sluice._is_plain_filter(rules) -%}
select {{ '*' if columns == stage.columns else sluice._column_list(columns) }} from {{ stage.rows }} as {{ source.name }}
  {%- for rule in rules %}
{{ 'where' if loop.first else '  and' }} {{ sluice._rule_mark(rule) }}not ({{ rule.violation }})
  {%- endfor %}
{%- else -%}
select {{ sluice._column_list(columns) }}
from (
{{ sluice._judged_sql(write, rules, source) }}
) as judged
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
