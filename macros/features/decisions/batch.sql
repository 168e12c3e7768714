{# Decisions on the rows of a write's batch. A decided row is *pending* while the quarantine still has it from before the
   decision. Once it has left, the decision was carried out, and the table shows whether the row is still there. #}

{# Stores the offered rows that are withheld in the table `first`, or have a decision, with their corrections. Returns the table.
   It has what `_decided_sql` gives, where `done` is the decision on a row that was appended before, and:
     _sluice__id, _sluice__row, _sluice__first_broken, _sluice__first_fate, _sluice__first_old    from the stage and from `first`
     _sluice__was_<n>    a value before its correction
     _sluice__origin     its print in the quarantine
     _sluice__moved      see `_moved_key`
     _sluice__pending    whether it is, and `_sluice__noted` whether the quarantine knows which row it replaces
     _sluice__stored     whether the table has it #}
{% macro _stage_decided_batch(write, rules, stage, first) %}
  {% set standing, strategy = stage.standing, write.strategy %}
  {% set key = sluice._replacing_key(write) %}
  {% set carried = sluice._as_they_are(['_sluice__row', '_sluice__first_broken', '_sluice__first_fate', '_sluice__first_old']) %}
  {% set origin = sluice._print_in_shape(sluice._shape_of_stage(stage) | rejectattr('ignored') | list, 'offered_as') %}
  {% do carried.update({'_sluice__origin': origin, '_sluice__key': key}) %}
  {% for column in sluice._corrected_columns(standing, stage.columns) %}
    {% do carried.update({'_sluice__was_' ~ loop.index0: column.quoted}) %}
  {% endfor %}
  {% set adds = write.mode == 'incremental' and not (strategy.replaces_range or strategy.keeps_history) %}
  {% set is_done = "_sluice__decision in ('correct', 'accept') and _sluice__waits is null and _sluice__found is not null and "
    ~ key ~ ' is null' %}
  {% set sql -%}
with _sluice_near as (
{{ sluice._near_rows_sql(write, rules, stage, first) }}
)
select {{ (stage.columns | map(attribute='quoted') | list + carried | list + sluice._waiver_flags(standing)) | join(', ') }},
  row_number() over (order by _sluice__row) as _sluice__id, _sluice__identity, _sluice__same,
  {{ sluice._moved_key(key, '_sluice__key') }} as _sluice__moved,
  case when {{ is_done }} then 'done' else _sluice__decision end as _sluice__decision,
  _sluice__waits is not null as _sluice__pending, coalesce(_sluice__notes, 0) > 0 as _sluice__noted,
  _sluice__found is not null as _sluice__stored
from (
{{ sluice._decided_sql(standing, '_sluice_near', stage.columns, carried, offered=true) }}
) as _sluice_decided
left join (
{{ sluice._pending_sql(stage) if adds and stage.amends.held
  else 'select ' ~ sluice._null_text() ~ ' as _sluice__waits, 0 as _sluice__notes' }}
) as _sluice_pending on _sluice__identity = _sluice__waits
left join (
{%- if adds %}
{%- set written = sluice._written_columns(strategy, stage.columns, stage.table_columns) %}
{{ sluice._stored_identities_sql(standing, write.relation, written, 'whole' if strategy.replaced_by else 'by') }}
{%- else %}
select {{ sluice._null_text() }} as _sluice__found
{%- endif %}
) as _sluice_stored on _sluice__identity = _sluice__found
where _sluice__decision <> '' or _sluice__first_fate is not null
  {%- endset %}
  {% set table = sluice._new_stage(write, 'decided') %}
  {% do sluice._run_all(sluice._create_stage_sql(table, sql) + sluice._statistics_sql(table, ['_sluice__decision'])) %}
  {{ return(table) }}
{% endmacro %}


{# SQL for the key by which a row of this write takes another's place, now or in a later write. It is NULL if there is none. #}
{% macro _replacing_key(write) %}
  {% set strategy = write.strategy %}
  {% set has_key = strategy.replaced_by and not strategy.replaces_range %}
  {{ return(sluice._key_text(strategy.replaced_by, strategy.null_keys_match) if has_key else sluice._null_text()) }}
{% endmacro %}


{# The offered rows that are in `first` or may have a decision. Where duplicates of the model's own key were decided on, each has
   the print of the stored row that it would replace. #}
{% macro _near_rows_sql(write, rules, stage, first) %}
  {% set matches, strategy, on_key = sluice._matches(stage.standing, stage.columns), write.strategy, [] %}
  {% for rule in rules if write.mode == 'incremental' and strategy.plain and strategy.replaced_by
    and matches | rejectattr('alone') | list %}
    {% do on_key.append(rule) if sluice._is_unique_on_key(rule, strategy) %}
  {% endfor %}
  {% set key = sluice._replacing_key(write) %}
  {% set sql -%}
select _sluice_offered.*, _sluice__first_broken, _sluice__first_fate, coalesce(_sluice__first_old, false) as _sluice__first_old,
  {{ '_sluice__stored_print' if on_key else sluice._null_text() ~ ' as _sluice__stored_print' }}
from {{ stage.rows }} as _sluice_offered
left join (
  select _sluice__row as _sluice__first_row, _sluice__broken as _sluice__first_broken, _sluice__fate as _sluice__first_fate,
    _sluice__old as _sluice__first_old
  from {{ first }}
) as _sluice_first on _sluice__row = _sluice__first_row
{%- if on_key %}
left join (
  select {{ key }} as _sluice__stored_key, max({{ sluice._stored_print(stage) }}) as _sluice__stored_print
  from {{ sluice._stored_near(strategy, stage, stage.rows) }} as _sluice_stored
  group by 1
) as _sluice_stored on {{ key }} = _sluice__stored_key
{%- endif %}
where _sluice__first_fate is not null or {{ sluice._may_be_decided(stage.standing, matches) }}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{% macro _pending_sql(stage) -%}
{%- set carried = sluice._as_they_are(['_sluice_quarantined_at', '_sluice_replaces']) -%}
select _sluice__identity as _sluice__waits, count(_sluice_replaces) as _sluice__notes
from (
{{ sluice._decided_sql(stage.standing, stage.quarantine.relation, sluice._models_columns(stage.quarantine.columns), carried) }}
) as _sluice_held
where _sluice_quarantined_at <= _sluice__decided_at
group by 1
{%- endmacro %}


{# The query `judged`, of those rows judged again, with `_sluice__obstacle` for each that passes and yet may not be written: it
   would take the place of another row of the write, or of a stored one that may be newer. The other rows of the write are
   `untouched`. A row that passed as it was offered keeps its place. #}
{% macro _with_obstacles_sql(write, rules, stage, judged, untouched) %}
  {% set strategy, key = write.strategy, sluice._replacing_key(write) %}
  {% if not strategy.replaced_by or strategy.replaces_range %}
    {{ return('select *, ' ~ sluice._null_text() ~ ' as _sluice__obstacle from (\n' ~ judged ~ '\n) as _sluice_judged') }}
  {% endif %}
  {% set merges = write.mode == 'incremental' and not strategy.keeps_history %}
  {% set one_row = strategy.keeps_history or (merges and sluice._is_one_row_a_key(strategy, rules)) %}
  {% set recency = sluice._recency(stage.ordering if one_row else none, stage.columns) %}
  {% set sql -%}
with _sluice_judged as (
{{ judged }}
)
select _sluice_compared.*,
  case
    when _sluice__passes = 0 or _sluice__placed = 1 or {{ key }} is null then {{ sluice._null_text() }}
    when _sluice__moved is not null and (_sluice__others is not null or _sluice__passing > 1) then 'rival'
    when {{ 'true' if one_row else 'false' }} and (_sluice__others is not null or _sluice__unmoved > 1) then 'rival'
  {%- if merges %}
    when _sluice__others is not null or _sluice__in_table is null or _sluice__decision = '' then null
    when _sluice__in_table > 1 and _sluice__moved is null and _sluice__passing >= _sluice__in_table then null
    when _sluice__in_table > 1 then case when _sluice__stored and _sluice__same then 'done' else 'group' end
    when _sluice__stored then null
    when _sluice__moved is not null then case when _sluice__same and not _sluice__pending then 'done' else 'doubt' end
    when {{ recency.value }} {{ recency.newer }} _sluice__newest then null
    when _sluice__newest {{ recency.newer }} {{ recency.value }} then 'older'
    when case when _sluice__pending then not _sluice__noted else _sluice__same end then 'doubt'
  {%- endif %}
  end as _sluice__obstacle
from (
  select *, sum(_sluice__passes) over (partition by {{ key }}) as _sluice__passing,
    sum(case when _sluice__moved is null then _sluice__passes end) over (partition by {{ key }}) as _sluice__unmoved
  from _sluice_judged
) as _sluice_compared
left join (
  select distinct {{ key }} as _sluice__others from {{ untouched }} as _sluice_untouched
    where {{ key }} in (select {{ key }} from _sluice_judged)
) as _sluice_others on {{ key }} = _sluice__others
{%- if merges %}
left join (
  select {{ key }} as _sluice__stored_key, count(*) as _sluice__in_table, {{ recency.newest }}({{ recency.value }}) as _sluice__newest
  from {{ sluice._stored_near(strategy, stage, '_sluice_judged') }} as _sluice_stored
  group by 1
) as _sluice_stored on {{ key }} = _sluice__stored_key
{%- endif %}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
