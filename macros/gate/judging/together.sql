{# The last look, under `withhold_together`. A *group* is the rows with the same values in those columns. A row that has passed is
   held all the same, unless a person has waived that, if:
     - the batch has a withheld row of its group; or
     - it was held already, and another row of its group stays held, or has been dropped or discarded. #}

{# Stores the judged rows of `judgement` anew, with those rows among the withheld, and returns that table. `held` is the table of
   `_stage_held_rows`, or none. #}
{% macro _judge_together(write, rules, stage, judgement, held) %}
  {% set rule, group = sluice._together_rules(rules)[0], sluice._group_sql(stage) %}
  {% set known = sluice._recognition(write, stage) if write.mode == 'incremental' and sluice._has_held_rows(stage) else none %}
  {% set broken, values = [], stage.columns | map(attribute='quoted') | list %}
  {% for other in rules | selectattr('action', 'in', ['warn', 'fail']) %}
    {% do broken.append((sluice._breaks_any([other]), sluice._literal(other.name))) %}
  {% endfor %}
  {% set names = sluice._array_where(broken + [('true', sluice._literal(rule.name))]) %}
  {% set was_held = '_sluice__was_held is not null' if known else 'false' %}
  {% set waived = rule.waived or 'false' %}
  {% set stays = '(_sluice__held is not null and _sluice__fate is null and _sluice__staying > 0 and not ' ~ waived ~ ')' %}
  {% set carried = ['_sluice__held', '_sluice__again', '_sluice__decision', '_sluice__obstacle', '_sluice__origin', '_sluice__identity',
    '_sluice__moved'] + sluice._waiver_flags(stage.standing) %}

  {% set sql -%}
with _sluice_groups as (
{{ sluice._withheld_groups_sql(write, rules, stage, judgement, held, known) }}
),
_sluice_along as (
  select {{ sluice._amended_columns(write, stage, values, {
    '_sluice__broken': names, '_sluice__fate': sluice._text('quarantine'), '_sluice__old': was_held, '_sluice__again': 'false',
  }) }}
  from {{ stage.rows }} as _sluice_offered
  left join (
    select _sluice__row as _sluice__judged, _sluice__broken, {{ group }} as _sluice__own_group,
      _sluice__fate is not null or {{ waived }} as _sluice__settled
    from {{ judgement.rows }} as _sluice_judged
  ) as _sluice_judged on _sluice__row = _sluice__judged
  join _sluice_groups on case when _sluice__judged is null then {{ group }} else _sluice__own_group end = _sluice__group
  {{ sluice._join_was_held(stage, known) if known }}
  where not coalesce(_sluice__settled, false)
    and (_sluice__in_batch > 0 or ({{ was_held }} and {{ '_sluice__lacking' if known and known.keyless else '_sluice__staying' }} > 0))
)
select * from _sluice_along
union all
select {{ sluice._amended_columns(write, stage, values, dict(
    sluice._as_they_are(carried),
    _sluice__broken='case when ' ~ stays ~ ' then ' ~ names ~ ' else _sluice__broken end',
    _sluice__fate='case when ' ~ stays ~ " then 'quarantine' else _sluice__fate end",
    _sluice__old='case when ' ~ stays ~ ' then true else _sluice__old end'
  )) }}
from {{ judgement.rows }} as _sluice_judged
left join _sluice_groups on {{ group }} = _sluice__group
left join (select _sluice__row as _sluice__taken from _sluice_along) as _sluice_taken on _sluice__row = _sluice__taken
where _sluice__taken is null
  {%- endset %}
  {% set table = sluice._new_stage(write, 'stage') %}
  {% do sluice._run_all(sluice._create_stage_sql(table, sql) + sluice._judged_statistics_sql(table)) %}
  {{ return(table) }}
{% endmacro %}


{# A query for the groups that have a row which is not written. For each it counts those `_sluice__in_batch`, and all that are
   `_sluice__staying`. A model without a key cannot tell that a row was mended. There the batch has the whole group again unless
   it is `_sluice__lacking` some of the rows that are held. A write that replaces a range or keeps history always has. #}
{% macro _withheld_groups_sql(write, rules, stage, judgement, held, known) -%}
{%- set group, quarantine, strategy = sluice._group_sql(stage), stage.quarantine.relation, write.strategy -%}
{%- set waits = known and sluice._has_group(stage, stage.quarantine.columns)
  and not (strategy.replaces_range or strategy.keeps_history or write.batch_id) -%}
select _sluice__group, sum(in_batch) as _sluice__in_batch, sum(staying) as _sluice__staying, sum(lacking) as _sluice__lacking
from (
  select {{ group }} as _sluice__group, case when _sluice__held is null then 1 else 0 end as in_batch, 1 as staying, 0 as lacking
  from {{ judgement.rows }} as _sluice_judged
  where _sluice__fate is not null and _sluice__decision <> 'done' and coalesce(_sluice__obstacle, '') <> 'repeat'
  {%- if waits %}
  union all
  select {{ group }}, 0, 1, 0
  from (
{{ sluice._held_beyond_the_batch_sql(write, rules, stage, judgement) }}
  ) as _sluice_held
  left join (select distinct {{ known.key }} as _sluice__offered from {{ stage.rows }} as _sluice_offered) as _sluice_batch
    on {{ known.key }} = _sluice__offered
  left join (
    select _sluice__held as _sluice__judged from {{ judgement.rows }} as _sluice_judged
    {%- if held %}
    union all
    select _sluice__held from {{ held }} where _sluice__obstacle = 'newer'
    {%- endif %}
  ) as _sluice_judged on _sluice__print = _sluice__judged
  where _sluice__offered is null and _sluice__judged is null
  {%- if stage.standing and sluice._has_group(stage, stage.standing.columns) %}
  union all
  select {{ group }}, 0, 1, 0
  from {{ quarantine }} as _sluice_held
  join (
    select {{ group }} as _sluice__discarded, _sluice_decided_at from {{ stage.standing.rows }} as _sluice_decisions
    where _sluice_decision = 'discard'
  ) as _sluice_discards on {{ group }} = _sluice__discarded and _sluice_quarantined_at <= _sluice_decided_at
  {%- endif %}
  union all
  select _sluice__group, 0, 1, 1 from (
{{ sluice._groups_without_a_cause_sql(stage, known) }}
  ) as _sluice_left_behind
  {%- if known.keyless %}
  union all
  select {{ group }}, 0, 0, 1 from {{ quarantine }} as _sluice_held
  union all
  select {{ group }}, 0, 0, -1 from {{ stage.rows }} as _sluice_offered
  {%- endif %}
  {%- endif %}
) as _sluice_unwritten
group by _sluice__group
having sum(staying) > 0
{%- endmacro %}
