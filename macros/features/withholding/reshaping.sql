{# Bringing a quarantine into line with a model whose columns have changed. #}

{# Whether the stage's quarantine can take its rows as it is. #}
{% macro _is_in_shape(stage) %}
  {% set held, shape = stage.quarantine.columns, sluice._shape_of_stage(stage) %}
  {% set same_types = shape | map(attribute='held_as') | list == shape | map(attribute='type') | list %}
  {% set is_current = '_sluice_replaces' in held | map(attribute='id') and not stage.quarantine.late %}
  {{ return(same_types and is_current and not sluice._newly_excluded(stage.columns, held)) }}
{% endmacro %}


{# A query for the held rows in today's shape and today's format: the model's columns, those that it lost, and sluice's. #}
{% macro _reshaped_sql(stage, judgement) %}
  {% set quarantine, columns, shape = stage.quarantine, stage.columns, sluice._shape_of_stage(stage) %}
  {% set lost = sluice._lost_columns(columns, quarantine.columns) %}
  {% set own = sluice._own_column_names() %}
  {% set format_1 = '_sluice_replaces' not in sluice._by_id(quarantine.columns) %}
  {% set replaces = sluice._incomplete() if columns | selectattr('excluded') | list else 'null' if format_1 else '_sluice_replaces' %}
  {% set later = [
    ('_sluice_quarantined_at' if format_1 else '_sluice_offered_at') ~ ' as _sluice_offered_at',
    'cast(' ~ replaces ~ ' as ' ~ dbt.type_string() ~ ') as _sluice_replaces',
  ] %}
  {% set widened = sluice._in_shape(shape, 'held_as') + lost | map(attribute='quoted') | list + own[:3] + later %}
  {% set added = shape | selectattr('held_as', 'none') | list %}
  {% set as_held = '(select ' ~ widened | join(', ') ~ ' from ' ~ quarantine.relation ~ ')' %}
  {% set held = namespace(rows=sluice._with_null_columns(as_held, added, stage.rows)) %}
  {% set gains = (quarantine.late or []) + ([{'before': 'true'}] if added else []) %}
  {% for gain in gains %}
    {% set lacking = shape | selectattr('id', 'in', gains[loop.index0:] | map(attribute='name') | select | list) | list + added %}
    {% set held.rows = sluice._filled_in(held.rows, gain.before, lacking, stage, judgement) if lacking else held.rows %}
  {% endfor %}
  {{ return('select ' ~ (sluice._kept_values(shape + lost) + own) | join(', ') ~ '\nfrom ' ~ held.rows ~ ' as _sluice_held') }}
{% endmacro %}


{# The quarantine's columns that are neither the model's nor sluice's, because the model has lost them. #}
{% macro _lost_columns(columns, held) %}
  {% set present, lost = sluice._by_id(columns), [] %}
  {% for column in held if column.id not in present and not column.id.startswith('_sluice_') %}
    {% do lost.append(column) %}
  {% endfor %}
  {{ return(lost) }}
{% endmacro %}


{# The rows `held`, of which those that meet `condition` came without the columns `lacking`. One that this write offers again,
   equal in all that was held of it, gets its values from there, and so stays the same row. #}
{% macro _filled_in(held, condition, lacking, stage, judgement) %}
  {% set shape, lost = sluice._shape_of_stage(stage), sluice._lost_columns(stage.columns, stage.quarantine.columns) %}
  {% set print = sluice._fingerprint(shape | reject('in', lacking) | rejectattr('ignored') | list) %}
  {% set sql -%}
(
select
  {%- for column in shape + lost %}
  {{ 'coalesce(' ~ column.quoted ~ ', _sluice__' ~ lacking.index(column) ~ ') as ' if column in lacking }}{{ column.quoted }},
  {%- endfor %}
  {{ sluice._own_column_names() | join(', ') }}
from (
  select *, row_number() over (partition by _sluice__was order by _sluice_quarantined_at) as _sluice__was_copy
  from (
    select *, case when {{ condition }}{% for column in lacking + lost %} and {{ column.quoted }} is null{% endfor %}
      then {{ print }} end as _sluice__was
    from {{ held }} as _sluice_held
  ) as _sluice_held
) as _sluice_held
left join (
  select {% for column in lacking %}{{ column.quoted }} as _sluice__{{ loop.index0 }}, {% endfor %}{{ print }} as _sluice__is,
    row_number() over (partition by {{ print }} order by {{ sluice._fingerprint(lacking) }}) as _sluice__is_copy
  from {{ sluice._offered_rows(stage, judgement, shape) }} as _sluice_offered
  where _sluice__held is null
) as _sluice_offered on _sluice__was = _sluice__is and _sluice__was_copy = _sluice__is_copy
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
