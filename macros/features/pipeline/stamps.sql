{# `release_stamp` gives a late row the time of its write, so that a filter downstream takes it for a new one. #}

{# The `judgement`, with those times in the rows that are `written`. #}
{% macro _with_release_stamps(write, stage, judgement) %}
  {% set column = stage.columns | selectattr('stamp') | first %}
  {% if sluice._type_family(column.type) != 'time' or column.type | lower == 'date' or column.unpublished %}
    {% do sluice._refuse(sluice._problems_about(write.node, ['`release_stamp` has ' ~ column.name ~ ', which is '
      ~ ('not published' if column.unpublished else 'of the type ' ~ column.type) ~ ". Name a timestamp of the model's table."])) %}
  {% endif %}
  {% set made_by_the_run = column.name | lower in sluice._run_columns(write.node, compiled_code) %}
  {% set gone = '(\n' ~ sluice._no_longer_withheld_sql(write, stage, judgement.rows) ~ '\n)' if stage.quarantine.related else none %}
  {% set known = sluice._recognition(write, stage) if gone and sluice._count_rows(gone) else none %}
  {% set earlier = sluice._stored_stamps(write, stage, column, every_row=known) if known or not made_by_the_run else none %}
  {% if not (earlier or known or judgement.amended) %}
    {{ return(judgement) }}
  {% endif %}

  {% set now = sluice._cast(dbt.current_timestamp(), column.type) if made_by_the_run else sluice._utc_as(write.stamp, column.type) %}
  {% set came_back = '(_sluice__gone is not null and _sluice__stamped is null)' if earlier else '_sluice__gone is not null' %}
  {% set late = [known and came_back, judgement.amended and '_sluice__origin is not null'] | select | list %}
  {% set sql -%}
select
  {%- for published in stage.published %}
  {%- if published.stamp %}
  case
    {%- if earlier %}
    when _sluice__stamp is not null then greatest(_sluice__stamp, coalesce({{ column.quoted }}, _sluice__stamp))
    {%- endif %}
    when {{ late | join(' or ') or 'false' }} then {{ now }}
    else {{ column.quoted }}
  end as {{ column.quoted }},
  {%- else %}
  {{ published.quoted }},
  {%- endif %}
  {%- endfor %}
  _sluice__row
from {{ judgement.left }} as _sluice_passing
{%- if known %}
left join (select distinct _sluice__near as _sluice__gone from {{ gone }} as _sluice_gone) as _sluice_gone
  on {{ known.near }} = _sluice__gone
{%- endif %}
{%- if earlier %}
left join {{ earlier.rows }} as _sluice_earlier on {{ earlier.print }} = _sluice__stamped
{%- endif %}
  {%- endset %}
  {% set stamped = sluice._new_stage(write, 'stamped') %}
  {% do sluice._run_all(sluice._create_stage_sql(stamped, sql)) %}
  {{ return(dict(judgement, written='select ' ~ sluice._column_list(stage.published) ~ ' from ' ~ stamped ~ stage.order_by)) }}
{% endmacro %}


{# A row that is written again keeps its stamp, or a model that has yet to read it would miss it. Returns the stored `rows` that
   have the time of an earlier write, or `every_row`, and SQL for the `print` by which an offered row finds its own. It is none if
   there are none. #}
{% macro _stored_stamps(write, stage, column, every_row) %}
  {% set table, events = sluice._existing(write.relation), sluice._logged_events() %}
  {% set rewrites = write.mode != 'incremental' or write.strategy.replaced_by or write.strategy.replaces_range %}
  {% set stored = sluice._columns_of(table) if rewrites and events and table and table.type == 'table' else [] %}
  {% if not sluice._by_id(stored).get(column.id) or sluice._by_id(stored)[column.id].type != column.type %}
    {{ return(none) }}
  {% endif %}
  {% set prints = sluice._comparison(stored, stage.columns, stage.published | rejectattr('ignored') | map(attribute='id') | list) %}
  {% set rows -%}
(
  select {{ prints.earlier }} as _sluice__stamped,
    max(case when _sluice__second is not null then {{ column.quoted }} end) as _sluice__stamp
  from {{ sluice._stored_near(write.strategy, stage, stage.rows) if write.mode == 'incremental' else table }} as _sluice_stored
  {{ 'left join' if every_row else 'join' }} (
    select distinct round({{ sluice._epoch('event_time') }}) as _sluice__second from {{ events }} as events
    where {{ sluice._events_of(write.node) }} and (event_type = 'release' or released_records + corrected_records + accepted_records > 0)
  ) as _sluice_releases on round({{ sluice._epoch(column.quoted) }}) = _sluice__second
  group by 1
)
  {%- endset %}
  {{ return({'rows': rows, 'print': prints.present} if sluice._count_rows(rows, sluice._try_cast_setup()) else none) }}
{% endmacro %}


{% macro _utc_as(utc_text, type) %}
  {{ return(sluice._cast(sluice._timestamp(utc_text) if sluice._lacks_a_zone(type) else sluice._literal(utc_text ~ '+00:00'), type)) }}
{% endmacro %}
