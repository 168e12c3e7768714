{# `__decisions` has one row for each row that a person decided on. It is only added to, except by `erase`.
   docs/development/storage.md says what each column means. #}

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
    '_sluice_basis': text,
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


{# A query for those of the decisions `rows` that are in force: they say what to do with a row, and are neither undone nor over. #}
{% macro _live_decisions_sql(rows, relation) -%}
select * from {{ rows }} as _sluice_decisions
where _sluice_decision in ('correct', 'accept', 'discard')
  and coalesce(_sluice_until > {{ sluice._timestamp(sluice._now()) }}, true)
  and _sluice_decision_id not in (select distinct _sluice_undoes from {{ relation }} where _sluice_undoes is not null)
{%- endmacro %}


{# What the `decisions`, which are a `relation` and its `columns`, now say of a model's rows. It is none if nothing is
   in force. With a `stage` they are copied there, so that all the statements of a write see the same ones.
     node, key  the model, and the ids of its key
     rows       the decisions in force, to put after `from`
     columns    theirs: see `_column_roles` and `_with_local_columns`
     groups     one for each basis and each set of columns that a row came with. It has the basis, with today's `rules` in it. It
                also has `came_with`, SQL for the decisions `among` it, and the `kinds` of those
     waived     for each of today's `rules` that is waived for any row, the names by which waivers know it #}
{% macro _standing_decisions(node, decisions, rules, stage=none) %}
  {% if not sluice._has_decisions_shape(decisions.columns) %}
    {{ return(none) }}
  {% endif %}
  {% set has_bases = '_sluice_basis' in sluice._by_id(decisions.columns) %}
  {% set every_row = decisions.relation if has_bases else '(' ~ sluice._with_bases_sql(node, decisions, rules) ~ ')' %}
  {% set columns = sluice._with_local_columns(sluice._column_roles(node, decisions.columns).columns) %}
  {% set live = sluice._live_decisions_sql(sluice._in_this_zone(every_row, columns), decisions.relation) %}
  {% set rows = stage or '(\n' ~ live ~ '\n)' %}
  {% set sql = 'select distinct _sluice_columns as ids, _sluice_basis as basis, _sluice_decision as kind from ' ~ rows
    ~ ' as _sluice_decisions order by 2, 1, 3' %}
  {% set found = sluice._fetch_after(sluice._try_cast_setup() + sluice._create_stage_sql(stage, live) if stage else [], sql) %}
  {% set groups, waived = {}, {} %}
  {% for row in found %}
    {% set among = '_sluice_columns = ' ~ sluice._literal(row.ids) ~ ' and _sluice_basis = ' ~ sluice._literal(row.basis) %}
    {% set basis = fromjson(row.basis) %}
    {% set group = groups.get(among) or dict(basis, rules=sluice._rules_today(basis, rules), came_with=fromjson(row.ids), among=among) %}
    {% do groups.update({among: dict(group, kinds=(group.kinds or []) + [row.kind])}) %}
    {% for name, earlier in (group.rules.items() if row.kind == 'accept' else []) %}
      {% do waived.update({name: (waived.get(name, []) + earlier) | unique(case_sensitive=true) | list}) %}
    {% endfor %}
  {% endfor %}
  {% set key = sluice._row_key(node, sluice._models_columns(columns)) if found else none %}
  {{ return({
    'node': node, 'key': key.columns | map(attribute='id') | list if key else [], 'rows': rows, 'columns': columns, 'waived': waived,
    'groups': groups.values() | selectattr('key') | list + groups.values() | rejectattr('key') | list,
  } if found else none) }}
{% endmacro %}


{# The same outside a write. #}
{% macro _standing_decisions_of(node, rules) %}
  {% set table = sluice._decisions_of(node, sluice._readable_relation(node)) %}
  {{ return(sluice._standing_decisions(node, {'relation': table, 'columns': sluice._columns_of(table)}, rules) if table else none) }}
{% endmacro %}


{# The column that says of a row whether the rule of this name is waived for it. #}
{% macro _waiver_flag(name) %}
  {{ return('_sluice__waived_' ~ local_md5(name)[:10]) }}
{% endmacro %}


{% macro _waiver_flags(standing) %}
  {% set flags = [] %}
  {% for name in (standing.waived if standing else []) %}
    {% do flags.append(sluice._waiver_flag(name)) %}
  {% endfor %}
  {{ return(flags) }}
{% endmacro %}


{# The table with the decisions on the model that is stored as `relation`, or none. Under `--defer`, a model that has none of its
   own goes by those of the other environment. #}
{% macro _decisions_of(node, relation) %}
  {% set deferred = sluice._node_relation(node.defer_relation) if node['defer_relation'] and invocation_args_dict.get('defer') else none %}
  {% set existing = sluice._earlier_companion(relation, 'decisions') or (deferred and sluice._own_companion(deferred, 'decisions')) %}
  {{ return(existing if existing and existing.type == 'table' else none) }}
{% endmacro %}


{# The `rules`, in which each that the `standing` decisions waive for any row has the column that says for which. #}
{% macro _with_waivers(rules, standing) %}
  {% set marked = [] %}
  {% for rule in rules %}
    {% do marked.append(dict(rule, waived=sluice._waiver_flag(rule.name)) if standing and rule.name in standing.waived else rule) %}
  {% endfor %}
  {{ return(marked) }}
{% endmacro %}
