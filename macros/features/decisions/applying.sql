{# Applying decisions to rows. A decision is for any row that equals its own in the columns that the model had when it was
   taken. So it outlasts a new column, and a row that has changed is judged afresh. #}

{# A query for `rows`, which have these `columns`, with their corrections in place. It also has:
     the columns of `carried`, each from its SQL over the row as it came
     _sluice__decision   `discard`, `discard if withheld`, `correct`, or empty
     a `_waiver_flag` for each rule that is waived for any row
   Where the table had a row equal to a held duplicate, the decision was on the duplicate only. So of offered rows, that
   many copies are left as they are. Rows that are `held` are the duplicates themselves. #}
{% macro _decided_sql(standing, rows, columns, carried, held=false) %}
  {% set matches = sluice._decision_matches(standing, columns, held) %}
  {% set corrected = sluice._corrected_columns(standing, columns) %}
  {% set sql -%}
select
  {%- for column in columns %}
  {{ sluice._corrected_value(matches, column, corrected.index(column) + 1) if column in corrected else column.quoted }},
  {%- endfor %}
  {%- for name, value in carried.items() %}
  {{ value }} as {{ name }},
  {%- endfor %}
  {%- for name in standing.waived %}
  (false{% for match in matches %} or {{ match.alias }}_waives_{{ standing.waived.index(name) + 1 }} is not null{% endfor %})
    as {{ sluice._waiver_flag(name) }},
  {%- endfor %}
  _sluice__decision
from (
  select *, {{ sluice._decision_on_a_row(matches, corrected, held) }} as _sluice__decision
  from (
    select *
      {%- for match in matches if match.numbered %},
      row_number() over (partition by {{ match.alias }}_row order by {{ sluice._fingerprint(columns) }}) as {{ match.alias }}_copy
      {%- endfor %}
    from (
      select *{% for match in matches %}, {{ match.row_print }} as {{ match.alias }}_row{% endfor %}
      from {{ rows }} as _sluice_given
    ) as _sluice_printed
  ) as _sluice_numbered
  {%- for match in matches %}
  left join (
{{ sluice._folded_sql(standing, match, corrected) }}
  ) as {{ match.alias }} on {{ match.alias }}_row = {{ match.alias }}_print
  {%- endfor %}
) as _sluice_decided
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# How rows with these `columns` are compared with each group of decisions:
     alias                  what the names of its columns start with
     row_print, own_print   equal for a row and a decision on it
     among                  the group's decisions that can apply. One with a value in a column that the rows lack cannot,
                            since that column may be all that told its row from others
     partial                whether `quarantine_exclude` hides a value by which the rows could differ
     numbered               whether equal rows have to be told apart #}
{% macro _decision_matches(standing, columns, held) %}
  {% set given, recorded, matches = sluice._by_id(columns), sluice._by_id(standing.columns), [] %}
  {% for group in standing.groups %}
    {% set compared, among, hidden = [], ['_sluice_columns = ' ~ sluice._literal(group.columns)], [] %}
    {% for id in fromjson(group.columns) %}
      {% if id not in recorded or recorded[id].excluded %}
        {% do hidden.append(id) %}
      {% elif not recorded[id].ignored %}
        {% do compared.append(given[id]) if id in given else among.append(recorded[id].quoted ~ ' is null') %}
      {% endif %}
    {% endfor %}
    {% set shape = sluice._shape(compared, standing.columns) %}
    {% do matches.extend([{
      'alias': '_sluice__group_' ~ loop.index,
      'row_print': sluice._print_in_shape(shape, 'offered_as'),
      'own_print': sluice._print_in_shape(shape, 'held_as'),
      'among': among | join(' and '),
      'partial': hidden | length > 0,
      'numbered': group.stored_copies and not held and not standing.keeps_stored,
    }] if shape else []) %}
  {% endfor %}
  {{ return(matches) }}
{% endmacro %}


{# Those of `columns` that some correction has a value for. #}
{% macro _corrected_columns(standing, columns) %}
  {% set recorded, corrected = sluice._by_id(standing.columns), [] %}
  {% for column in columns if not column.excluded and sluice._corrected_name(column) in recorded %}
    {% do corrected.append(column) %}
  {% endfor %}
  {{ return(corrected) }}
{% endmacro %}


{# One row for all of a group's decisions on the same row. Waivers add up, and each column takes its latest correction.
   Where a column says how many copies are left as they are, it is NULL if there is no such decision. #}
{% macro _folded_sql(standing, match, corrected) -%}
{%- set alias, same_row = match.alias, 'over (partition by _sluice__print)' -%}
{%- set whole = 'false' if match.partial else "coalesce(_sluice_replaces, '') <> " ~ sluice._incomplete() -%}
    select * from (
      select _sluice__print as {{ alias }}_print,
        max(case when _sluice_decision = 'discard' then 1 end) {{ same_row }} as {{ alias }}_discards,
        min(case when _sluice_decision = 'discard' and {{ whole }} then _sluice_stored_copies end)
          {{ same_row }} as {{ alias }}_discards_beyond,
        {%- for name in standing.waived %}
        max(case when {{ sluice._array_has_any('_sluice_waives', [name]) }} then 1 end)
          {{ same_row }} as {{ alias }}_waives_{{ loop.index }},
        {%- endfor %}
        {%- for column in corrected %}
        {%- set correction = sluice._correction_of(standing, column) %}
        min(case when {{ correction.given }} then _sluice_stored_copies end) {{ same_row }} as {{ alias }}_sets_{{ loop.index }},
        first_value({{ correction.value }}) over (
          partition by _sluice__print order by case when {{ correction.given }} then _sluice_decided_at end desc nulls last
        ) as {{ alias }}_value_{{ loop.index }},
        {%- endfor %}
        row_number() over (partition by _sluice__print order by _sluice_decided_at) as {{ alias }}_nth
      from (
        select *, {{ match.own_print }} as _sluice__print from {{ standing.rows }} as _sluice_decisions where {{ match.among }}
      ) as _sluice_decisions
    ) as _sluice_folded
    where {{ alias }}_nth = 1
{%- endmacro %}


{# SQL over a decision: whether it has `given` the column a value that its present type can hold, and that `value`. #}
{% macro _correction_of(standing, column) %}
  {% set recorded = sluice._corrected_column(standing.columns, column) %}
  {% set given = sluice._array_has_any('_sluice_changes', [column.id]) %}
  {% if recorded.type == column.type %}
    {{ return({'given': given, 'value': recorded.quoted}) }}
  {% endif %}
  {% set value = sluice._try_cast(recorded.quoted, column.type) %}
  {{ return({'given': given ~ ' and ' ~ sluice._converts_whole(dict(recorded, offered_as=column.type), value), 'value': value}) }}
{% endmacro %}


{# Whether a decision applies to this copy of a row. The folded column `suffix` has the copies that it leaves alone. #}
{% macro _applies(match, suffix) %}
  {{ return(match.alias ~ suffix ~ (' < ' ~ match.alias ~ '_copy' if match.numbered else ' is not null')) }}
{% endmacro %}


{% macro _corrected_value(matches, column, number) -%}
case
    {%- for match in matches %}
    when {{ sluice._applies(match, '_sets_' ~ number) }} then {{ match.alias }}_value_{{ number }}
    {%- else %}
    when false then {{ column.quoted }}
    {%- endfor %}
    else {{ column.quoted }}
  end as {{ column.quoted }}
{%- endmacro %}


{# A row that only may be the discarded one is judged first, so that no good row is dropped in its place. #}
{% macro _decision_on_a_row(matches, corrected, held) %}
  {% set surely, perhaps, sets = [], [], [] %}
  {% for match in matches %}
    {% do surely.append(sluice._applies(match, '_discards' if held else '_discards_beyond')) %}
    {% do perhaps.append(match.alias ~ '_discards is not null') %}
    {% for _ in corrected %}
      {% do sets.append(sluice._applies(match, '_sets_' ~ loop.index)) %}
    {% endfor %}
  {% endfor %}
  {% set sql -%}
case
      when {{ surely | join(' or ') or 'false' }} then 'discard'
      when {{ perhaps | join(' or ') or 'false' }} then 'discard if withheld'
      when {{ sets | join(' or ') or 'false' }} then 'correct'
      else ''
    end
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
