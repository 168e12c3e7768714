{# What the quarantines hold. #}

{# For each model that has a quarantine, one record for all its rows and one for each rule. Each has the `model`, the `rule`
   or none, the number of rows `held`, that number for each of `_ages`, and when the `oldest` was first held. #}
{% macro _backlog(model=none) %}
  {% set records = [] %}
  {% for node in ([sluice._model_named(model)] if sluice._given_text(model) else sluice._stored_nodes()) %}
    {% set quarantine = sluice._own_companion(sluice._node_relation(node), 'quarantine') %}
    {% set own = quarantine and sluice._has_held_shape(sluice._quarantine_columns(quarantine)) %}
    {% for row in (sluice._fetch(sluice._backlog_sql(quarantine)) if own else []) %}
      {% set record = {'model': sluice._versioned_name(node), 'rule': row.rule} %}
      {% for name in ['held'] + sluice._ages() | list %}
        {% do record.update({name: row[name] | int}) %}
      {% endfor %}
      {% do records.append(dict(record, oldest=sluice._utc_text(row.oldest | int) if row.held else none)) %}
    {% endfor %}
  {% endfor %}
  {{ return(records) }}
{% endmacro %}


{# The days from which, and until which, a row counts in each group. #}
{% macro _ages() %}
  {{ return({'under_1_day': (none, 1), 'under_7_days': (1, 7), 'under_30_days': (7, 30), 'older': (30, none)}) }}
{% endmacro %}


{% macro _backlog_sql(quarantine) -%}
with held as (
  select _sluice_rules, {{ sluice._epoch('_sluice_quarantined_at') }} as since from {{ quarantine }}
),
by_rule as (
  select rule, since, ({{ sluice._clock() | int }} - since) / 86400.0 as days_held
  from (
    {{ sluice._items_of('_sluice_rules', 'rule', 'since', 'held') }}
    union all
    select null, since from held
  ) as listed
)
select rule, count(*) as held, min(since) as oldest
  {%- for name, (least, limit) in sluice._ages().items() %},
  count(case when {{ 'days_held >= ' ~ least if least else 'true' }}
    and {{ 'days_held < ' ~ limit if limit else 'true' }} then 1 end) as {{ name }}
  {%- endfor %}
from by_rule
group by rule
order by case when rule is null then 0 else 1 end, count(*) desc, rule
{%- endmacro %}


{% macro _tell_backlog(records) %}
  {% for record in records %}
    {% set ages = [] %}
    {% for name, words in zip(sluice._ages() | list, ['under a day', '1 to 7 days', '7 to 30 days', 'over 30 days']) if record[name] %}
      {% do ages.append(sluice._figure(record[name]) ~ ' for ' ~ words) %}
    {% endfor %}
    {% do sluice._say(record.model, record.rule, sluice._amount(record.held, 'row') ~ ' held (' ~ ages | join(', ') ~ ').') %}
  {% else %}
    {% do log('sluice: no row is held.', info=true) %}
  {% endfor %}
{% endmacro %}


{# For the command only, which keeps dbt from logging them: the first `limit` held rows that meet `where`, oldest first.
   Returns the names of the `columns`, those `rows` as lists of text, and the `total` that meet it. #}
{% macro _held_rows(model, where, limit) %}
  {% set node = sluice._model_named(model) %}
  {% do sluice._refuse_for(node, [sluice._expression_problem('`where`', where)]) %}
  {% set quarantine = sluice._own_companion(sluice._node_relation(node), 'quarantine') %}
  {% set described = sluice._columns_of(quarantine) if quarantine else [] %}
  {% do sluice._refuse_for(node, [none if sluice._has_held_shape(described) else 'it has no quarantine.']) %}
  {% do sluice._refuse_for(node, [sluice._running_problem('`where`', sluice._condition(where), quarantine, described)]) %}

  {% set columns = sluice._without_excluded(node, sluice._models_columns(described)) %}
  {% set order = ['_sluice_quarantined_at'] %}
  {% for column in columns if sluice._type_family(column.type) in ['number', 'time', 'text'] %}
    {% do order.append(column.quoted) %}
  {% endfor %}
  {% set matching = '(select * from ' ~ quarantine ~ ' as _sluice_held where ' ~ sluice._condition(where) ~ ')' %}
  {% set sql -%}
select
  {%- for column in columns %}
  {{ sluice._shown_text(column.quoted, column.type) }} as _sluice__{{ loop.index }},
  {%- endfor %}
  {{ sluice._joined('_sluice_rules') }} as _sluice__rules, {{ sluice._epoch('_sluice_quarantined_at') }} as _sluice__since
from {{ matching }} as _sluice_held
order by {{ order[:5] | join(', ') }}
limit {{ limit | int }}
  {%- endset %}
  {% set rows = [] %}
  {% for row in sluice._fetch(sql) %}
    {% do rows.append((row.values() | list)[:-1] + [sluice._utc_text(row['_sluice__since'] | int)]) %}
  {% endfor %}
  {% set names = columns | map(attribute='name') | list + ['_sluice_rules', '_sluice_quarantined_at'] %}
  {{ return({'columns': names, 'rows': rows, 'total': sluice._count_rows(matching)}) }}
{% endmacro %}
