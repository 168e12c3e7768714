{# Finding the rows that decisions are on. #}

{# How rows with these `columns` are compared with the `standing` decisions. Each match has the fields of its group, and:
     number     that group's
     by, whole  comparisons of what the basis knows a row by, and of all that it came with: see `_comparison`
     ids        the columns that `by` compares, and `lost` those that it should and cannot
     sure       SQL for the decisions that can do without the lost ones. They had no value there, or have the model's key
     hidden     whether a value by which rows could differ is excluded
   A time that has gained or lost its zone has a second match, which reads it as UTC. #}
{% macro _matches(standing, columns) %}
  {% set recorded, given = sluice._by_id(standing.columns), sluice._by_id(columns | rejectattr('excluded') | list) %}
  {% set excluded = sluice._unquoted(sluice._names_in_meta(standing.node, 'quarantine_exclude')) %}
  {% set ignored = (standing.columns + columns) | selectattr('ignored') | map(attribute='id') | list %}
  {% set comparable, rezoned, matches = [], [], [] %}
  {% for id, column in given.items() if id in recorded %}
    {% set same = column.type == recorded[id].type %}
    {% do comparable.append(id) if same or sluice._can_compare(recorded[id].type, column.type) %}
    {% do rezoned.append(id) if (recorded[id].local or not same) and sluice._are_times(column.type, recorded[id].type) %}
  {% endfor %}
  {% for group in standing.groups %}
    {% set whole = group.came_with | reject('in', ignored + group.per_run) | list %}
    {% set wanted = (group.key + group.wrong) | unique(case_sensitive=true) | select('in', whole) | list if group.key else whole %}
    {% set ids, lost = wanted | select('in', comparable) | list, wanted | reject('in', comparable) | list %}
    {% set unseen = (group.wrong or []) | reject('in', ids + ignored + group.per_run) | list %}
    {% set match = dict(
      group, number=loop.index, ids=ids, lost=lost, sure=sluice._can_do_without(standing, group, ids, lost, excluded) if lost else 'true',
      hidden=(excluded and not standing.key) or unseen | reject('in', lost) | list or unseen | select('in', excluded) | list,
      by=sluice._comparison(standing.columns, columns, ids),
      whole=sluice._comparison(standing.columns, columns, whole | select('in', comparable) | list)
    ) %}
    {% do matches.append(match) %}
    {% if ids | select('in', rezoned) | list %}
      {% set in_utc = sluice._comparison(sluice._in_utc(standing.columns, rezoned), sluice._in_utc(columns, rezoned), ids) %}
      {% do matches.append(dict(match, by=in_utc)) %}
    {% endif %}
  {% endfor %}
  {{ return(matches) }}
{% endmacro %}


{% macro _can_do_without(standing, group, ids, lost, excluded) %}
  {% set recorded, ways = sluice._by_id(standing.columns), [] %}
  {% if ids and not lost | reject('in', recorded) | list and not lost | select('in', group.wrong or []) | list %}
    {% do ways.append(standing.columns | selectattr('id', 'in', lost) | map(attribute='quoted') | join(' is null and ') ~ ' is null') %}
  {% endif %}
  {% set has_key = standing.key and not standing.key | reject('in', ids) | list %}
  {% if has_key and group.wrong is not none and not lost | select('in', group.wrong) | reject('in', excluded) | list %}
    {% set key = standing.columns | selectattr('id', 'in', standing.key) | map(attribute='quoted') %}
    {% do ways.append(key | join(' is not null and ') ~ ' is not null') %}
  {% endif %}
  {{ return('((' ~ ways | join(') or (') ~ '))' if ways else 'false') }}
{% endmacro %}


{# Cheap SQL that is true for every row that one of the `matches` may find. #}
{% macro _may_be_decided(standing, matches) %}
  {% set ways = [] %}
  {% for near in matches | map(attribute='by.near') | unique(case_sensitive=true) %}
    {% do ways.append(near ~ ' in (select ' ~ near ~ ' from ' ~ standing.rows ~ ' as _sluice_decisions)') %}
  {% endfor %}
  {{ return('(' ~ ways | join(' or ') ~ ')') }}
{% endmacro %}


{# A query for the pairs of one of `rows` and a decision on it. It has the decision's columns, and:
     _sluice__for        the value of the SQL `id` for the row
     _sluice__identity   equal for all the rows that this decision is on. It starts with `key` if it goes by a key
     _sluice__same       whether the row is in all its columns as the decision has it
   Rows that are `offered` have `_sluice__first_broken` and `_sluice__stored_print`. #}
{% macro _pairs_sql(standing, matches, rows, id, offered) %}
  {% set numbers, values = [], {'applies': [], 'among': [], 'identity': []} %}
  {% for match in matches %}
    {% do numbers.append('select ' ~ loop.index ~ ' as _sluice__match') %}
    {% do values.applies.append(sluice._still_applies(match) if offered else 'true') %}
    {% do values.among.append(match.among ~ ' and ' ~ match.sure) %}
    {% set label = sluice._literal(('key ' if match.key else 'row ') ~ (10000 + match.number)) %}
    {% do values.identity.append(label ~ ' || ' ~ sluice._fingerprint(standing.columns | selectattr('id', 'in', match.ids) | list)
      if match.ids else label) %}
  {% endfor %}
  {% set each = 'cross join (' ~ numbers | join(' union all ') ~ ') as _sluice_matches' %}
  {% set sql -%}
select *, _sluice__rows_whole = _sluice__decisions_whole as _sluice__same
from (
  select distinct {{ id }} as _sluice__for, _sluice__match as _sluice__tried,
    {{ sluice._by_match(matches | map(attribute='by.present')) }} as _sluice__rows_print,
    {{ sluice._by_match(matches | map(attribute='whole.present')) }} as _sluice__rows_whole,
    {{ sluice._by_match(values.applies) }} as _sluice__applies,
    {{ '_sluice__stored_print' if offered else sluice._null_text() }} as _sluice__replaced
  from {{ rows }} as _sluice_given {{ each }}
) as _sluice_rows
join (
  select *,
    {{ sluice._by_match(matches | map(attribute='by.earlier')) }} as _sluice__decisions_print,
    {{ sluice._by_match(matches | map(attribute='whole.earlier')) }} as _sluice__decisions_whole,
    {{ sluice._by_match(values.identity) }} as _sluice__identity
  from {{ standing.rows }} as _sluice_decisions {{ each }}
  where {{ sluice._by_match(values.among) }}
) as _sluice_decisions on _sluice__tried = _sluice__match and _sluice__rows_print = _sluice__decisions_print
where _sluice__applies or _sluice_decision = 'accept'
  or (_sluice__replaced <> coalesce(_sluice_replaces, '') and _sluice_stored_copies = 0
    and coalesce(_sluice_replaces, '') <> {{ sluice._incomplete() }})
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{% macro _by_match(values) -%}
case _sluice__match{% for value in values %} when {{ loop.index }} then {{ value }}{% endfor %} end
{%- endmacro %}


{# A row that was one of several, or whose fault is hidden, may be sound the next time that it comes. So a decision on it applies
   while it breaks the same rule, or would replace the row that was written in its place: see `_pairs_sql`. #}
{% macro _still_applies(match) %}
  {% set names = match.rules | list %}
  {% if (match.alone and not match.hidden) or not names %}
    {{ return('true') }}
  {% endif %}
  {{ return('coalesce(' ~ sluice._array_has_any('_sluice__first_broken', names) ~ ', false)') }}
{% endmacro %}
