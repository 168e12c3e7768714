{# `__decisions` has one row for each row that a person decided on. It is only added to, except by `erase`.
   docs/formats.md says what each column means. #}

{# The columns that every row of a decision has, each with its SQL for a decision that has no use for it. #}
{% macro _decision_defaults() %}
  {% set text, names = sluice._null_text(), sluice._array_of_texts([]) %}
  {{ return({
    '_sluice_decision': text,
    '_sluice_reason': text,
    '_sluice_decided_by': text,
    '_sluice_decided_at': 'cast(null as timestamp)',
    '_sluice_decision_id': text,
    '_sluice_undoes': text,
    '_sluice_waives': names,
    '_sluice_until': 'cast(null as timestamp)',
    '_sluice_changes': names,
    '_sluice_columns': text,
    '_sluice_stored_copies': 'cast(0 as bigint)',
    '_sluice_erased': 'cast(null as bigint)',
  }) }}
{% endmacro %}


{% macro _has_decisions_shape(columns) %}
  {{ return('_sluice_decision_id' in sluice._by_id(columns)) }}
{% endmacro %}


{# The name of the column that has a correction's value for `column`. #}
{% macro _corrected_name(column) %}
  {{ return(sluice._fitted_name('_sluice_new_' ~ column.id, '')) }}
{% endmacro %}


{# The one of the decisions' `columns` that has corrected values for `column`, or none. #}
{% macro _corrected_column(columns, column) %}
  {{ return(sluice._by_id(columns).get(sluice._corrected_name(column))) }}
{% endmacro %}


{# A query for the decisions that are in force: those that say what to do with a row, and are neither undone nor over. #}
{% macro _live_decisions_sql(relation) -%}
select * from {{ relation }}
where _sluice_decision in ('correct', 'accept', 'discard')
  and coalesce(_sluice_until > {{ sluice._timestamp(sluice._now()) }}, true)
  and _sluice_decision_id not in (select distinct _sluice_undoes from {{ relation }} where _sluice_undoes is not null)
{%- endmacro %}


{# What the `decisions`, which are a `relation` and its `columns`, now say of a model's rows. It is none if nothing is
   in force. With a `stage` they are copied there, so that all the statements of a write see the same ones,
   and the session is made ready for `_decided_sql`.
     rows       the decisions in force, to put after `from`
     columns    theirs: see `_column_roles`
     groups     newest first, one for each set of columns that the model has had. Each has those `columns` as JSON, whether
                it has `waivers`, and whether any of its rows has `stored_copies`
     discards   whether any of them is a discard
     waived     the names of those of `rules` that any of them waives #}
{% macro _standing_decisions(node, decisions, rules, stage=none) %}
  {% if not sluice._has_decisions_shape(decisions.columns) %}
    {{ return(none) }}
  {% endif %}
  {% set live = sluice._live_decisions_sql(decisions.relation) %}
  {% set rows = stage or '(\n' ~ live ~ '\n)' %}
  {% set sql -%}
select _sluice_columns as column_ids,
  max(_sluice_stored_copies) as stored_copies,
  count(case when _sluice_decision = 'accept' then 1 end) as waivers,
  count(case when _sluice_decision = 'discard' then 1 end) as discards
  {%- for rule in rules %},
  count(case when {{ sluice._array_has_any('_sluice_waives', [rule.name]) }} then 1 end) as rule_{{ loop.index }}
  {%- endfor %}
from {{ rows }} as _sluice_decisions
group by _sluice_columns
order by max(_sluice_decided_at) desc
  {%- endset %}
  {% set found = sluice._fetch_after(sluice._try_cast_setup() + sluice._create_stage_sql(stage, live) if stage else [], sql) %}
  {% set groups, waived = [], [] %}
  {% for row in found %}
    {% do groups.append({'columns': row.column_ids, 'waivers': row.waivers > 0, 'stored_copies': row.stored_copies > 0}) %}
  {% endfor %}
  {% for rule in rules %}
    {% do waived.extend([rule.name] if found | selectattr('rule_' ~ loop.index) | list else []) %}
  {% endfor %}
  {{ return({
    'rows': rows,
    'columns': sluice._column_roles(node, decisions.columns).columns,
    'groups': groups,
    'discards': found | selectattr('discards') | list | length > 0,
    'waived': waived,
  } if found else none) }}
{% endmacro %}


{# The same for the model that is stored as `relation`, outside a write. #}
{% macro _standing_decisions_of(node, relation, rules) %}
  {% set table = sluice._own_decisions(relation) %}
  {{ return(sluice._standing_decisions(node, {'relation': table, 'columns': sluice._columns_of(table)}, rules) if table else none) }}
{% endmacro %}


{% macro _own_decisions(relation) %}
  {% set existing = sluice._earlier_companion(relation, 'decisions') %}
  {{ return(existing if existing and existing.type == 'table' else none) }}
{% endmacro %}


{# The column that says of a row whether the rule of this name is waived for it. #}
{% macro _waiver_flag(name) %}
  {{ return('_sluice__waived_' ~ local_md5(name)[:10]) }}
{% endmacro %}


{% macro _waiver_flags(standing) %}
  {% set flags = [] %}
  {% for name in standing.waived %}
    {% do flags.append(sluice._waiver_flag(name)) %}
  {% endfor %}
  {{ return(flags) }}
{% endmacro %}
