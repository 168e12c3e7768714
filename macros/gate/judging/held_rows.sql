{# The second look at the rows from the quarantine: see again.sql. #}


{# Adds to the judged rows the held ones that are safe to write: all in a replay, or else those that decisions concern
   and those that go with another. Returns the table of `_stage_held_rows`, or none if there are none. #}
{% macro _judge_held_rows(write, rules, stage, judgement) %}
  {% set standing, flags = stage.standing, sluice._waiver_flags(stage.standing) %}
  {% set unknown = sluice._why_rows_are_not_known_again(stage.columns) if write.replay and not write.strategy.versions_by else none %}
  {% if unknown and sluice._count_rows(stage.quarantine.relation) %}
    {% do sluice._refuse([sluice._problem(write.node.name, none, 'a replay could write a row twice, because ' ~ unknown)]) %}
  {% endif %}
  {% set rows = sluice._held_beyond_the_batch_sql(write, rules, stage, judgement) %}
  {% set waiting = sluice._stage_waiting_rows(write, rules, stage, judgement.rows, rows) if standing else none %}
  {% if standing and not waiting %}
    {{ return(none) }}
  {% endif %}
  {% set wanted = rows if write.replay else sluice._those_that_go_along(write, stage, rows) %}
  {% set known = 'select *, ' ~ sluice._first_obstacle(stage) ~ ' as _sluice__known from (\n' ~ wanted ~ '\n) as _sluice_held' %}
  {% set offered = 'select * from ' ~ waiting if waiting else known %}
  {% set held = sluice._stage_held_rows(write, rules, stage, judgement, offered, '_sluice__known') %}
  {% set of_decisions = ['_sluice__decision', '_sluice__moved'] + flags if waiting else [] %}
  {% set candidates -%}
(
  select *, 0 as _sluice__placed from {{ held }} as _sluice_held
  {%- if waiting %}
  join (
    select distinct _sluice__print, _sluice__identity, {{ of_decisions | join(', ') }} from {{ waiting }}
  ) as _sluice_waiting on _sluice__held = _sluice__print
  {%- endif %}
)
  {%- endset %}
  {% set stopped = sluice._breaks_any(rules | selectattr('action', 'equalto', 'fail') | list) %}
  {% set own = dict(
    sluice._as_they_are(['_sluice__held', '_sluice__obstacle'] + of_decisions), _sluice__origin='_sluice__held', _sluice__row='null',
    _sluice__identity='coalesce(_sluice__identity, _sluice__held)' if waiting else '_sluice__held',
    _sluice__fate="case when _sluice__obstacle is not null then 'discard' when _sluice__fate is null and " ~ stopped ~ " then 'quarantine'"
      ~ ' else _sluice__fate end',
    _sluice__old='(_sluice__fate is not null or ' ~ stopped ~ ')'
  ) %}
  {% set sql -%}
insert into {{ judgement.rows }}
select {{ sluice._amended_columns(write, stage, stage.columns | map(attribute='quoted') | list, own) }}
from {{ sluice._with_new_fates(write, rules, stage, candidates, '_sluice__obstacle is null', judgement.left) }} as _sluice_judged
where coalesce(_sluice__obstacle, 'repeat') = 'repeat'
  {%- endset %}
  {% do sluice._run(sql) %}
  {{ return(held) }}
{% endmacro %}
