{# What a new decision notes of each chosen row, so that a write can know it again. #}

{# SQL for the basis of each of the chosen `rows`. A row goes by the model's key where that and what was wrong with it pick out no
   row but this one. Where nothing can pick it out, the operation stops. #}
{% macro _basis_of_chosen(operation, kind, rows, reads) %}
  {% set node, columns = operation.node, operation.columns %}
  {% set found, key = sluice._bases_of(node, operation.rules, rows, columns, reads), sluice._usable_key(operation) %}
  {% set keyed, repeated, incremental = {}, [], node.config.materialized in ['incremental', 'snapshot'] %}
  {% for text, basis in found.bases.items() if key and basis.alone and basis.wrong %}
    {% set print = sluice._fingerprint(key + columns | selectattr('id', 'in', basis.wrong) | reject('in', key) | list) %}
    {% set same_key = 'partition by ' ~ sluice._fingerprint(key) ~ (', _sluice_invocation_id' if incremental else '') %}
    {% do keyed.update({text: key | map(attribute='quoted') | join(' is not null and ') ~ ' is not null and count(*) over (' ~ same_key
      ~ ') = 1 and ' ~ print ~ ' not in (select ' ~ print ~ ' from (' ~ operation.others ~ ') as _sluice_others)'}) %}
    {% do repeated.append('select 1 as found from ' ~ rows ~ ' as _sluice_held where ' ~ found.listed ~ ' = ' ~ sluice._literal(text)
      ~ ' and ' ~ sluice._key_text(key | map(attribute='quoted') | list, false) ~ ' is not null group by ' ~ print
      ~ ' having count(distinct _sluice_invocation_id) > 1 and count(distinct '
      ~ sluice._fingerprint(columns | rejectattr('ignored') | list) ~ ') > 1') %}
  {% endfor %}
  {% set appends = node.config.materialized == 'incremental' and not operation.write.strategy.versions_by %}
  {% if appends and kind != 'discard' and repeated and sluice._count_rows('(' ~ repeated | join('\nunion all\n') ~ ')') %}
    {% do sluice._refuse_for(node, ['some of the chosen rows were held in several runs with one key and one fault, and differ in '
      ~ 'something else, so they may be one row. Choose one of each, or list the column that differs under `quarantine_ignore`.']) %}
  {% endif %}
  {% set sql = sluice._basis_sql(found, key | map(attribute='id') | list, keyed) %}
  {% set excluded = sluice._names_in_meta(node, 'quarantine_exclude') | join(', ') %}
  {% set keyless = [''] %}
  {% for basis in found.bases.values() %}
    {% do keyless.append(tojson(basis)) %}
  {% endfor %}
  {% set by_all = '(select * from (select ' ~ sql ~ ' as basis from ' ~ rows ~ ' as _sluice_held) as _sluice_based where basis in ('
    ~ sluice._literals(keyless) ~ '))' %}
  {% if excluded and sluice._count_rows(by_all) %}
    {% do sluice._refuse_for(node, ['`quarantine_exclude` hides ' ~ excluded ~ ', and no key picks out each chosen row, so the decision '
      ~ 'could apply to rows that you have not seen. Set `quarantine_key` in its meta to columns that do, or mend the source.']) %}
  {% endif %}
  {{ return(sql) }}
{% endmacro %}


{# The columns of the model's key, which are none unless it names single rows. #}
{% macro _usable_key(operation) %}
  {% set key, table = sluice._row_key(operation.node, operation.columns), operation.table %}
  {% if key and key.unsure and not key.columns | rejectattr('id', 'in', sluice._by_id(table.columns)) | list %}
    {% set groups = '(select 1 as found from ' ~ table.relation ~ ' group by ' ~ sluice._column_list(key.columns)
      ~ ' having count(*) > 1)' %}
    {{ return([] if sluice._count_rows(groups) else key.columns) }}
  {% endif %}
  {{ return(key.columns if key else []) }}
{% endmacro %}


{# SQL for the JSON list of the columns that a held row came with. It lacks those that the quarantine gained later. #}
{% macro _came_with_sql(operation) %}
  {% set columns = sluice._by_id(operation.columns) %}
  {% set gained = sluice._late_columns(operation.node, operation.quarantine) | selectattr('name', 'in', columns) | list %}
  {% set sql -%}
case
  {%- for column in gained %}
  {%- set later = gained[loop.index0:] | map(attribute='name') | list %}
    when {{ column.before }}{% for id in later %} and {{ columns[id].quoted }} is null{% endfor %}
      then {{ sluice._text(tojson(columns | reject('in', later) | list)) }}
  {%- endfor %}
    when true then {{ sluice._text(tojson(columns | list)) }}
  end
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# A row can be held for being a copy of one that was written. Returns SQL to `count` the table's rows that equal such a row, and
   the `join` that it needs. #}
{% macro _stored_copies(operation) %}
  {% set comparing, table = sluice._comparing_rules(operation.rules), operation.table %}
  {% if not comparing or not table.columns %}
    {{ return({'count': 'cast(0 as bigint)', 'join': ''}) }}
  {% endif %}
  {% set compared = operation.columns | rejectattr('ignored') | map(attribute='id') | list %}
  {% set prints = sluice._comparison(operation.columns, table.columns, compared) %}
  {% set join -%}
left join (
  select {{ prints.present }} as _sluice__stored, count(*) as _sluice__copies from {{ table.relation }} group by 1
) as _sluice_stored on {{ prints.earlier }} = _sluice__stored
  {%- endset %}
  {% set count = 'case when ' ~ sluice._breaks_any(comparing, '_sluice_rules') ~ ' then coalesce(_sluice__copies, 0) else 0 end' %}
  {{ return({'count': 'cast(' ~ count ~ ' as bigint)', 'join': join}) }}
{% endmacro %}
