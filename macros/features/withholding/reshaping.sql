{# Bringing a quarantine into line with a model whose columns have changed. #}

{# Whether the stage's quarantine can take its rows as it is. #}
{% macro _is_in_shape(stage) %}
  {% set held, shape = stage.quarantine.columns, sluice._shape_of_stage(stage) %}
  {% set same_types = shape | map(attribute='held_as') | list == shape | map(attribute='type') | list %}
  {{ return(same_types and '_sluice_replaces' in held | map(attribute='id') and not sluice._newly_excluded(stage.columns, held)) }}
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
  {% set held = '(select ' ~ widened | join(', ') ~ ' from ' ~ quarantine.relation ~ ')' %}
  {{ return('select ' ~ ((shape + lost) | map(attribute='quoted') | list + own) | join(', ')
    ~ '\nfrom ' ~ sluice._with_new_columns(held, shape, lost, stage, judgement) ~ ' as _sluice_held') }}
{% endmacro %}


{# The rows `held`, with the columns of the `shape` that the quarantine lacks. A row that this write offers again, equal
   in all that was held of it, gets its values from there, and so stays the same row. The others get NULL. #}
{% macro _with_new_columns(held, shape, lost, stage, judgement) %}
  {% set added = shape | selectattr('held_as', 'none') | list %}
  {% if not added %}
    {{ return(held) }}
  {% endif %}
  {% set known = shape | rejectattr('held_as', 'none') | rejectattr('ignored') | list %}
  {% set print = sluice._fingerprint(known) %}
  {% set sql -%}
(
  select *
  from (
    select *, {{ print }} as _sluice__was, row_number() over (partition by {{ print }} order by _sluice_quarantined_at) as _sluice__was_copy
    from {{ held }} as _sluice_held
  ) as _sluice_held
  left join (
    select {{ sluice._column_list(added) }}, {{ print }} as _sluice__is,
      row_number() over (partition by {{ print }} order by {{ sluice._fingerprint(added) }}) as _sluice__is_copy
    from {{ sluice._offered_rows(stage, judgement, shape) }} as _sluice_offered
    where _sluice__held is null
  ) as _sluice_offered on _sluice__was = _sluice__is and _sluice__was_copy = _sluice__is_copy
    {%- for column in lost %} and {{ column.quoted }} is null{% endfor %}
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# The quarantine's columns that are neither the model's nor sluice's, because the model has lost them. #}
{% macro _lost_columns(columns, held) %}
  {% set present, lost = sluice._by_id(columns), [] %}
  {% for column in held if column.id not in present and not column.id.startswith('_sluice_') %}
    {% do lost.append(column) %}
  {% endfor %}
  {{ return(lost) }}
{% endmacro %}
