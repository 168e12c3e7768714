{# An incremental model does not offer its held rows again, so a write has to look for the decided ones itself. #}

{# Takes the discarded rows out of the quarantine, which is a `relation` and its `columns`. #}
{% macro _remove_discarded(write, standing, quarantine) %}
  {% set columns = sluice._column_roles(write.node, quarantine.columns).columns %}
  {% set discards = dict(standing, waived={}, columns=sluice._models_columns(standing.columns)) %}
  {% set decided = sluice._decided_sql(discards, quarantine.relation, columns, {}) %}
  {% set discarded = sluice._rows_where(decided, "_sluice__decision = 'discard'") %}
  {% do sluice._remove_rows(write, quarantine, 'select * from ' ~ discarded ~ ' as _sluice_discarded') %}
{% endmacro %}


{# The `joins` and the `conditions` that find held rows with the keys of a corrected or a discarded duplicate. #}
{% macro _freed_duplicates(rules, stage) %}
  {% set joins, conditions, shape = [], [], sluice._shape_of_stage(stage) %}
  {% for rule in rules if rule.kind == 'duplicates' and sluice._are_columns_of_both(rule['keys'], shape, stage.standing.columns) %}
    {% set key, alias = sluice._key_text(rule['keys'], true), '_sluice__freed_' ~ loop.index %}
    {% set broke_it = sluice._array_has_any('_sluice_rules', [rule.name]) %}
    {% set join -%}
  left join (
    select distinct {{ key }} as {{ alias }}_key
    from {{ stage.standing.rows }} as _sluice_decisions
    where _sluice_decision <> 'accept' and {{ broke_it }}
  ) as {{ alias }} on {{ key }} = {{ alias }}_key
    {%- endset %}
    {% do joins.append(join) %}
    {% do conditions.append('(' ~ alias ~ '_key is not null and ' ~ broke_it ~ ')') %}
  {% endfor %}
  {{ return({'joins': joins, 'conditions': conditions}) }}
{% endmacro %}


{% macro _are_columns_of_both(terms, some, others) %}
  {% for term in terms if not (sluice._column_named(some, term) and sluice._column_named(others, term)) %}
    {{ return(false) }}
  {% endfor %}
  {{ return(true) }}
{% endmacro %}


{# Stores those of the held `rows` that this write offers, with their corrections, and returns the table, or none if there
   are none. A replay offers all. Otherwise they are:
     - the corrected and the accepted rows;
     - duplicates of a row that was corrected or discarded, which may be duplicates no longer;
     - the rows that only go with another, under `withhold_together`;
     - the other versions of all those, which the write would replace.
   Each has its `_sluice__known` obstacle. A row that is known by its key is a `repeat` if the table `judged` has it, or if it is
   held from a later offer. One that came back after its decision was carried out may replace no row. #}
{% macro _stage_waiting_rows(write, rules, stage, judged, rows) %}
  {% set standing, strategy, shape = stage.standing, write.strategy, sluice._shape_of_stage(stage) %}
  {% set columns = shape + sluice._lost_columns(stage.columns, stage.quarantine.columns) %}
  {% set key = sluice._buckets(strategy, stage, shape).key %}
  {% set carried = dict(
    sluice._as_they_are(sluice._own_column_names() + ['_sluice__print', '_sluice__late', '_sluice__along']), _sluice__key=key,
    _sluice_replaces='case when not coalesce(_sluice_quarantined_at > _sluice__decided_at, false) then _sluice_replaces end'
  ) %}
  {% set freed, late = sluice._freed_duplicates(rules, stage), ['_sluice__late is not null'] %}
  {% set wanted = ['true'] if write.replay else ["_sluice__decision <> ''", '_sluice__along'] + freed.conditions %}
  {% for name in standing.waived %}
    {% do late.append('not (_sluice__late = ' ~ sluice._literal(name) ~ ' and ' ~ sluice._waiver_flag(name) ~ ')') %}
  {% endfor %}
  {% set repeated = "(_sluice__identity like 'key%' and (_sluice__offered is not null"
    ~ ' or rank() over (partition by _sluice__identity order by _sluice_offered_at desc) > 1))' %}
  {% set sql -%}
select *
from (
  select _sluice_decided.*, {{ sluice._first_obstacle(stage, late | join(' and '), repeated) }} as _sluice__known,
    {{ sluice._moved_key(key, '_sluice__key') }} as _sluice__moved,
    max(case when {{ wanted | join(' or ') }} then 1 end) over (partition by coalesce({{ key }}, _sluice__print)) as _sluice__wanted
  from (
{{ sluice._decided_sql(standing, '(\n' ~ rows ~ '\n)', columns, carried) }}
  ) as _sluice_decided
  left join (select distinct _sluice__identity as _sluice__offered from {{ judged }}) as _sluice_batch
    on _sluice__identity = _sluice__offered
  {{ freed.joins | join('\n  ') }}
  where _sluice__decision <> 'discard'
) as _sluice_decided
where _sluice__wanted = 1
  {%- endset %}
  {% set table = sluice._new_stage(write, 'waiting') %}
  {{ return(table if sluice._count_rows(table, sluice._create_stage_sql(table, sql)) else none) }}
{% endmacro %}


{# SQL for a row's `key` if a correction has changed that from what it `was`, and otherwise NULL. #}
{% macro _moved_key(key, was) %}
  {{ return("case when _sluice__decision = 'correct' and " ~ key ~ ' <> coalesce(' ~ was ~ ", '') then " ~ key ~ ' end') }}
{% endmacro %}
