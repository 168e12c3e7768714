{# An incremental model does not offer its held rows again, so a write has to look for the decided ones itself. #}

{# Takes the discarded rows out of the quarantine, which is a `relation` and its `columns`. #}
{% macro _remove_discarded(write, standing, quarantine) %}
  {% set columns = sluice._column_roles(write.node, quarantine.columns).columns %}
  {% set discards = dict(standing, waived=[], columns=sluice._models_columns(standing.columns)) %}
  {% set decided = sluice._decided_sql(discards, quarantine.relation, columns, {}, held=true) %}
  {% set discarded = sluice._rows_where(decided, "_sluice__decision = 'discard'") %}
  {% do sluice._remove_rows(write, quarantine, 'select * from ' ~ discarded ~ ' as _sluice_discarded') %}
{% endmacro %}


{# Stores those of the held `rows` that this write offers, with their corrections, and returns the table, or none if there
   are none. A replay offers all. Otherwise they are:
     - the corrected and the accepted rows;
     - duplicates of a row that was corrected or discarded, which may be duplicates no longer;
     - the other versions of all those, which the write would replace. #}
{% macro _stage_decided_rows(write, rules, stage, rows) %}
  {% set standing, strategy, shape = stage.standing, write.strategy, sluice._shape_of_stage(stage) %}
  {% set columns = shape + sluice._lost_columns(stage.columns, stage.quarantine.columns) %}
  {% set carried = sluice._as_they_are(sluice._own_column_names() + ['_sluice__print']) %}
  {% set freed = sluice._freed_duplicates(rules, stage) %}
  {% set wanted = ['true'] if write.replay else ["_sluice__decision = 'correct'"] + sluice._waiver_flags(standing) + freed.conditions %}
  {% set version = 'coalesce(' ~ sluice._buckets(strategy, stage, shape).key ~ ', _sluice__print)' %}
  {% set sql -%}
select *
from (
  select _sluice_decided.*, max(case when {{ wanted | join(' or ') }} then 1 end) over (partition by {{ version }}) as _sluice__wanted
  from (
{{ sluice._decided_sql(standing, '(\n' ~ rows ~ '\n)', columns, carried, held=true) }}
  ) as _sluice_decided
  {{ freed.joins | join('\n  ') }}
  where _sluice__decision <> 'discard'
) as _sluice_decided
where _sluice__wanted = 1
  {%- endset %}
  {% set table = sluice._new_stage(write, 'decided') %}
  {{ return(table if sluice._count_rows(table, sluice._create_stage_sql(table, sql)) else none) }}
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
