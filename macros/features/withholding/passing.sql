{# The rows of a write that are not withheld. Those that were judged `_sluice__again` are written from the judged rows, which
   only an `amended` write has. #}

{# Those of a stage that the table `judged` leaves, to put after `from`. #}
{% macro _rows_left_by(stage, judged, amended) %}
  {% set taken = '_sluice__row is not null and (_sluice__fate is not null or _sluice__again)' if amended else '_sluice__fate is not null' %}
  {% set untouched = sluice._sift(stage, 'select _sluice__row from ' ~ judged ~ ' where ' ~ taken) %}
  {% set names = sluice._column_list(stage.columns) ~ ', _sluice__row' %}
  {% set sql -%}
(
  select {{ names }}{% for name in ['held', 'origin', 'moved'] %}, {{ sluice._null_text() }} as _sluice__{{ name }}{% endfor %}
  from {{ untouched }} as _sluice_untouched
  union all
  select {{ names }}, _sluice__held, _sluice__origin, _sluice__moved from {{ judged }} where _sluice__again and _sluice__fate is null
)
  {%- endset %}
  {{ return(sql if amended else untouched) }}
{% endmacro %}


{# A query for those of a judgement, with the model's columns and `_sluice__held`. #}
{% macro _passing_sql(stage, judgement) %}
  {% set held = '_sluice__held' if judgement.amended else sluice._null_text() ~ ' as _sluice__held' %}
  {{ return('select ' ~ sluice._column_list(stage.columns) ~ ', ' ~ held ~ ' from ' ~ judgement.left ~ ' as _sluice_passing') }}
{% endmacro %}


{# A query for the same rows, each with the print under which the quarantine may have it as `_sluice__origin`, and with
   `_sluice__moved` if its key was corrected. A row is there again for each earlier offer of it that is still held. #}
{% macro _traced_sql(stage, judgement) -%}
{%- set names = sluice._column_list(stage.columns) -%}
{%- if judgement.amended -%}
select {{ names }}, _sluice__origin, _sluice__moved, _sluice__held from {{ judgement.left }} as _sluice_passing
union all
select {{ names }}, _sluice__earlier, _sluice__moved, _sluice__earlier from {{ judgement.rows }} as _sluice_judged
join (
  select _sluice__identity as _sluice__repeated, _sluice__held as _sluice__earlier from {{ judgement.rows }}
  where _sluice__obstacle = 'repeat'
) as _sluice_repeats on _sluice__identity = _sluice__repeated and _sluice__fate is null
{%- else -%}
select {{ names }}{% for name in ['origin', 'moved', 'held'] %}, {{ sluice._null_text() }} as _sluice__{{ name }}{% endfor %}
from {{ judgement.left }} as _sluice_passing
{%- endif -%}
{%- endmacro %}
