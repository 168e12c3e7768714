{# The two scans of a profile. `rows` can stand after `from`. Each column has its `family` and its `number`. #}

{# A number, or a time in seconds. #}
{% macro _as_finite(column) %}
  {{ return(sluice._finite(sluice._epoch(column.quoted) if column.family == 'time' else column.quoted)) }}
{% endmacro %}


{# One row, with the spread of each of `columns` and the comparison of each of `pairs`. #}
{% macro _spreads_sql(rows, columns, pairs) -%}
select
  {%- for column in columns %}
  {%- set value = 'c' ~ column.number %}
  min({{ value }}) as {{ value }}_least, max({{ value }}) as {{ value }}_most,
  {{ sluice._quantile(value, 1) }} as {{ value }}_low,
  {{ sluice._quantile(value, 99) }} as {{ value }}_high,
  avg({{ value }}) as {{ value }}_mean, stddev_pop({{ value }}) as {{ value }}_deviation,
  count(case when {{ value }} < 0 then 1 end) as {{ value }}_negative, count(case when {{ value }} = 0 then 1 end) as {{ value }}_zero,
  {%- if column.family == 'time' %}
  count(distinct floor({{ value }} / 86400)) as {{ value }}_days,
  {%- endif %}
  {%- endfor %}
  {%- for first, second in pairs %}
  count(case when c{{ first.number }} > c{{ second.number }} then 1 end) as p{{ loop.index }}_first_greater,
  count(case when c{{ first.number }} < c{{ second.number }} then 1 end) as p{{ loop.index }}_second_greater,
  covar_pop(c{{ first.number }}, c{{ second.number }}) as p{{ loop.index }}_covariance,
  {%- endfor %}
  count(*) as sampled
from (
  select {% for column in columns %}{{ sluice._as_finite(column) }} as c{{ column.number }}, {% endfor %}0 as c0
  from {{ rows }} as drawn
) as measured
{%- endmacro %}


{# The 30 most frequent values of each column, each with that column's totals. An excluded column has the totals alone. The
   formats go from the narrowest to the widest. #}
{% macro _frequent_values_sql(rows, columns, clock) -%}
{%- set texts = columns | selectattr('family', 'equalto', 'text') | map(attribute='number') | list + [0] -%}
{%- set hidden = columns | selectattr('excluded') | map(attribute='number') | list + [0] -%}
{%- set in_column = 'over (partition by place)' -%}
with cells as (
  select _sluice__place as place, {{ sluice._as_finite(clock) if clock else 'cast(null as bigint)' }} as moment,
    case _sluice__place
      {%- for column in columns %}
      when {{ column.number }} then {{ sluice._shown_text(column.quoted, column.type) }}
      {%- endfor %}
    end as cell
  from {{ rows }} as drawn
  cross join (
    {%- for column in columns %}
    {{ 'union all ' if not loop.first }}select {{ column.number }} as _sluice__place
    {%- endfor %}
  ) as _sluice__places
),
counted as (
  select place, cell, count(*) as value_rows, min(moment) as first_at, max(moment) as last_at,
    case when place in ({{ texts | join(', ') }}) then cell end as written
  from cells
  group by place, cell
),
totalled as (
  select place, value_rows, first_at, last_at,
    case when place not in ({{ hidden | join(', ') }}) and length(cell) <= 200 then cell end as value_text,
    row_number() over (partition by place order by value_rows desc, cell) as frequency,
    sum(value_rows) {{ in_column }} as all_sampled,
    sum(case when cell is not null then value_rows else 0 end) {{ in_column }} as all_given,
    count(cell) {{ in_column }} as all_distinct_values,
    {%- for format in ['integer', 'number', 'date', 'timestamp', 'uuid', 'email', 'url', 'ipv4', 'json'] %}
    {%- set invalid = sluice._is_invalid({'column_name': 'written', 'format': format}) %}
    sum(case when written is null then 0 when {{ invalid }} then 0 else value_rows end) {{ in_column }} as format_{{ format }},
    {%- endfor %}
    min(length(cell)) {{ in_column }} as all_shortest,
    max(length(cell)) {{ in_column }} as all_longest
  from counted
)
select * from totalled where frequency <= 30 order by place, frequency
{%- endmacro %}
