{# Under a `unique_key`, writing a held row replaces what the table has under that key. This decides when that is safe:
   when the table has no row there, or only the very row that the held one was going to replace, or only a row that
   the model's own ordering says is older. Of several held versions only the newest is offered, and none if the
   batch has a good one. Rows that came together go together, since one that is written would replace the others. #}
{% macro _against_other_versions(write, rules, stage, judgement, converted) %}
  {% set strategy = write.strategy %}
  {% set key = strategy.replaced_by | join(', ') %}
  {% set ordering = stage.ordering %}
  {# Where a key names a group of rows, the ordering tells its rows apart, and not its versions. #}
  {% set by_ordering = ordering and sluice._is_one_row_a_key(strategy, rules) %}
  {% set known = sluice._columns_in(ordering or '', stage.columns) | map(attribute='quoted') | list %}
  {% set placed = (known + ['0']) | join(' is not null and ') ~ ' is not null' %}
  {% set sql -%}
with _sluice_converted as (
{{ converted }}
),
_sluice_versions as (
{{ sluice._versions_sql(write, stage, judgement, key ~ ' ' ~ (ordering or '')) }}
),
_sluice_ranked as (
  select *,
    {{ 'rank() over (partition by ' ~ key ~ ' order by ' ~ ordering ~ ')' if ordering else 1 }} as _sluice__place,
    rank() over (partition by {{ key }}, _sluice__from order by {{ ordering ~ ', ' if by_ordering }}_sluice__at desc nulls last)
      as _sluice__age
  from _sluice_versions
),
_sluice_compared as (
  select *,
    count(case when _sluice__from = 'batch' then 1 end) over (partition by {{ key }}) as _sluice__in_batch,
    count(case when _sluice__from = 'table' then 1 end) over (partition by {{ key }}) as _sluice__in_table,
    count(case when _sluice__from = 'held' and _sluice__age = 1 then 1 end) over (partition by {{ key }}) as _sluice__newest,
    max(case when _sluice__from = 'table' then _sluice__held end) over (partition by {{ key }}) as _sluice__stored,
    max(case when _sluice__age = 1 then _sluice__obstacle end) over (partition by {{ key }}) as _sluice__any_obstacle,
    max(case when _sluice__from = 'table' and {{ placed }} then _sluice__place end) over (partition by {{ key }}) as _sluice__stored_place
  from _sluice_ranked
)
select {{ sluice._column_list(stage.columns) }}, _sluice__held,
  case
    when {{ sluice._key_text(strategy.replaced_by, strategy.null_keys_match) }} is null then _sluice__obstacle
    when _sluice__obstacle = 'repeat' then _sluice__obstacle
    when _sluice__in_batch > 0 or _sluice__age > 1 then 'newer'
    when _sluice__any_obstacle is not null then _sluice__any_obstacle
    when _sluice__in_table > 1 then 'group'
    when _sluice__place > _sluice__stored_place then 'older'
    when _sluice__newest > 1 and {{ strategy.name == 'merge' }} then 'twins'
    when _sluice__in_table = 0 then null
    when _sluice__replaces = _sluice__stored then null
    when _sluice__place < _sluice__stored_place and {{ 'true' if by_ordering else 'false' }} then null
    else 'doubt'
  end as _sluice__obstacle
from _sluice_compared
where _sluice__from = 'held'
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# The held rows, and the rows of the table and the good rows of the batch that have one of their keys. Those have only
   the columns that the SQL `needed` names. #}
{% macro _versions_sql(write, stage, judgement, needed) %}
  {% set needed_ids = sluice._by_id(sluice._columns_in(needed, stage.columns)) %}
  {% set values = [] %}
  {% for column in stage.columns %}
    {% do values.append(column.quoted if column.id in needed_ids else 'null') %}
  {% endfor %}
  {% set sql -%}
  select {{ sluice._column_list(stage.columns) }}, 'held' as _sluice__from, _sluice__held, _sluice__replaces, _sluice__at, _sluice__obstacle
  from _sluice_converted
  {%- set batch = '(' ~ sluice._passing_sql(stage, judgement) ~ ')' %}
  {%- for name, rows, print in [('table', stage.table, sluice._stored_print(stage)), ('batch', batch, 'null')] %}
  union all
  select {{ values | join(', ') }}, '{{ name }}', {{ print }}, null, null, null
  from {{ rows }} as _sluice__rival
  {{ sluice._join_on_key(write.strategy, '_sluice_converted') }}
  {%- endfor %}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# The model's own word on which version of a key is the newest: `keep_first_by` on that key, or its `event_time`. #}
{% macro _newest_first(write, rules) %}
  {% for rule in rules if rule.get('keep_first_by') and sluice._is_unique_on_key(rule, write.strategy) %}
    {{ return(sluice._ordering(rule.keep_first_by)) }}
  {% endfor %}
  {% set event_time = write.node.config.get('event_time') %}
  {{ return(sluice._ordering(event_time ~ ' desc') if event_time else none) }}
{% endmacro %}


{% macro _is_one_row_a_key(strategy, rules) %}
  {% for rule in rules if sluice._is_unique_on_key(rule, strategy) %}
    {{ return(true) }}
  {% endfor %}
  {{ return(strategy.name == 'merge') }}
{% endmacro %}


{% macro _is_unique_on_key(rule, strategy) %}
  {{ return(rule.kind == 'duplicates'
    and sluice._all_among(rule['keys'], strategy.key) and sluice._all_among(strategy.key, rule['keys'])) }}
{% endmacro %}


{# What the first term of such an `ordering` says, if that is one of `columns`: its `value`, the sign for a `newer` one, and the
   aggregate for the `newest`. #}
{% macro _recency(ordering, columns) %}
  {% set term = modules.re.findall('(?i)^("[^"]+"|`[^`]+`|\\w+)\\s+(?:asc\\s+)?(desc\\s+)?nulls', ordering or '') %}
  {% set column = sluice._column_named(columns, term[0][0]) if term else none %}
  {% if not column or sluice._type_family(column.type) != sluice._type_family(column.offered_as or column.type) %}
    {{ return({'value': '0', 'newer': '>', 'newest': 'max'}) }}
  {% endif %}
  {{ return({'value': column.quoted, 'newer': '>' if term[0][1] else '<', 'newest': 'max' if term[0][1] else 'min'}) }}
{% endmacro %}
