{# What people's decisions on held rows change in the judging. A model that has none does not come here. #}

{# The rules, each with SQL over a judged row, or none:
     waived    whether a person has accepted that it breaks the rule
     excused   whether its breaking the rule does not count. A correction that breaks a `fail` rule keeps its row held,
               and does not block the write. A `fail_calc` reads the rows anew, so it has to be told of discards #}
{% macro _excusing(rules, standing, at_the_gate=true) %}
  {% set marked = [] %}
  {% for rule in rules %}
    {% set waived = sluice._waiver_flag(rule.name) if standing and rule.name in standing.waived else none %}
    {% set decisions = ['correct' if rule.action == 'fail', 'discard' if rule.test.fail_calc] | select | list if at_the_gate else [] %}
    {% set by_decision = '_sluice__decision in (' ~ sluice._literals(decisions) ~ ')' if decisions else none %}
    {% do marked.append(dict(rule, waived=waived, excused=[waived, by_decision] | select | join(' or ') or none)) %}
  {% endfor %}
  {{ return(marked) }}
{% endmacro %}


{# The columns that decisions add to a source, each with its SQL over a row as it was offered. `_sluice__origin` is the
   print under which the quarantine has a corrected row, and `_sluice__was_<n>` a value before its correction. #}
{% macro _traces(stage) %}
  {% set print = sluice._print_in_shape(sluice._shape_of_stage(stage) | rejectattr('ignored') | list, 'offered_as') %}
  {% set traces = {'_sluice__origin': "case when _sluice__decision = 'correct' then " ~ print ~ ' end'} %}
  {% for column in sluice._corrected_columns(stage.standing, stage.columns) %}
    {% do traces.update({'_sluice__was_' ~ loop.index: column.quoted}) %}
  {% endfor %}
  {{ return(traces) }}
{% endmacro %}


{# The batch as a source, with its corrections. Discarded rows are set aside, so that no rule compares others with them. #}
{% macro _decided_batch_source(write, rules, stage, own) %}
  {% set standing, traces = stage.standing, sluice._traces(stage) %}
  {% set decided = sluice._decided_sql(standing, stage.rows, stage.columns, dict(sluice._as_they_are(stage.carried), **traces)) %}
  {% set kept = sluice._rows_where(decided, "_sluice__decision <> 'discard'") %}
  {% set discarded = sluice._rows_where(decided, "_sluice__decision = 'discard'") if standing.discards else none %}
  {% set added = sluice._as_they_are(traces | list + sluice._waiver_flags(standing) + ['_sluice__decision']) %}
  {{ return(dict(sluice._as_stored(write, rules, stage, kept, dict(own, **added)), discarded=discarded)) }}
{% endmacro %}


{# For the held rows `safe`: the `rows` with what the table `decided` says of each, and the `own` columns that this adds. #}
{% macro _with_their_decisions(stage, safe, decided) %}
  {% set names = sluice._waiver_flags(stage.standing) + ['_sluice__decision'] %}
  {% set rows -%}
(
  select * from {{ safe }} as _sluice_held
  join (select distinct _sluice__print, {{ names | join(', ') }} from {{ decided }}) as _sluice_decided on _sluice__held = _sluice__print
)
  {%- endset %}
  {% set traces = dict(sluice._traces(stage), _sluice__origin='_sluice__held') %}
  {{ return({'rows': rows, 'own': dict(traces, **sluice._as_they_are(names))}) }}
{% endmacro %}


{# The query `judged` of a source's rows, with the fates that decisions give. A withheld row has its values as offered
   again, since that is how the quarantine knows it. A discarded row has the fate `discard`, and breaks nothing. #}
{% macro _with_decided_fates(rules, stage, source, judged) %}
  {% set corrected = sluice._corrected_columns(stage.standing, stage.columns) %}
  {% set own = stage.carried + ['_sluice__origin'] + sluice._waiver_flags(stage.standing) %}
  {% set stopping = [] %}
  {% for rule in rules if rule.action == 'fail' and rule.kind != 'table' %}
    {% do stopping.append(dict(rule, excused=rule.waived)) %}
  {% endfor %}
  {% set sql -%}
select
  {%- for column in stage.columns %}
  {%- if column in corrected %}
  case when _sluice__outcome is null then {{ column.quoted }} else _sluice__was_{{ corrected.index(column) + 1 }} end
    as {{ column.quoted }},
  {%- else %}
  {{ column.quoted }},
  {%- endif %}
  {%- endfor %}
  _sluice__held, {{ own | join(', ') }},
  case when _sluice__outcome = 'discard' then 'discard' else _sluice__decision end as _sluice__decision,
  case when coalesce(_sluice__outcome, '') <> 'discard' then _sluice__broken end as _sluice__broken,
  _sluice__outcome as _sluice__fate
from (
  select *,
    case
      when _sluice__decision = 'discard if withheld' and _sluice__fate is not null then 'discard'
      when _sluice__decision = 'correct' and (_sluice__fate is not null or {{ sluice._breaks_any(stopping) }})
        then '{{ 'quarantine' if sluice._has_a_quarantine(rules, stage) else 'drop' }}'
      else _sluice__fate
    end as _sluice__outcome
  from (
{{ judged }}
  ) as _sluice_judged
) as _sluice_judged
  {%- if source.discarded %}
union all
select {{ sluice._column_list(stage.columns) }}, null, {{ own | join(', ') }}, 'discard', null, 'discard'
from {{ source.discarded }} as _sluice_discarded
  {%- endif %}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# Numbers for `_wanted_counts`. #}
{% macro _decision_counts(rules) %}
  {% set flags = rules | map(attribute='waived') | select | list %}
  {{ return([
    ('corrected', none, "_sluice__fate is null and _sluice__decision = 'correct'"),
    ('accepted', none, '_sluice__fate is null and (' ~ (flags | join(' or ') or 'false') ~ ')'),
    ('discarded', none, "_sluice__fate = 'discard'"),
  ]) }}
{% endmacro %}
