{# Finding accepted rows in the model's table, which has them with their corrections and in its own types. #}

{# The rows of `table`, which has these `columns`, each with a `_waiver_flag` for each waived rule, to put after `from`.
   The statement has to come after those of `_try_cast_setup`. #}
{% macro _with_waiver_flags(standing, table, columns) %}
  {% set flags, joins, aliases = sluice._waiver_flags(standing), [], [] %}
  {% for group in standing.groups if group.waivers %}
    {% set prints = sluice._prints_as_stored(standing.columns, group.columns, columns) %}
    {% set alias = '_sluice__accepted_' ~ loop.index %}
    {% set waivers = '(select * from ' ~ standing.rows ~ " as _sluice_decisions where _sluice_decision = 'accept' and _sluice_columns = "
      ~ sluice._literal(group.columns) ~ ')' %}
    {% set join -%}
  left join (
    select {{ prints.decided }} as {{ alias }}_print
      {%- for flag in flags %}, max(case when {{ flag }} then 1 end) as {{ alias }}_{{ loop.index }}{% endfor %}
    from (
{{ sluice._decided_sql(standing, waivers, sluice._models_columns(standing.columns), {}, held=true) }}
    ) as _sluice_waivers
    group by 1
  ) as {{ alias }} on {{ prints.stored }} = {{ alias }}_print
    {%- endset %}
    {% do joins.append(join) %}
    {% do aliases.append(alias) %}
  {% endfor %}
  {% set sql -%}
(
  select _sluice_stored.*
    {%- for flag in flags %},
    {%- set suffix = '_' ~ loop.index ~ ' is not null' %}
    ({{ aliases | join(suffix ~ ' or ') }}{{ suffix }}) as {{ flag }}
    {%- endfor %}
  from (select * from {{ table }}) as _sluice_stored
  {{ joins | join('\n  ') }}
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# Fingerprints that are equal for a `decided` row and for the `stored` row that a table with these `columns` made of it.
   Of the decided row's `own_columns`, those count whose `ids` are in that JSON. #}
{% macro _prints_as_stored(own_columns, ids, columns) %}
  {% set in_table, decided, stored = sluice._by_id(columns), [], [] %}
  {% set recorded = own_columns | selectattr('id', 'in', fromjson(ids)) | rejectattr('ignored') | list %}
  {% for column in recorded if column.id in in_table %}
    {% set own = in_table[column.id] %}
    {% set converted = sluice._converts(column.type, own.type) %}
    {% set type = own.type if converted else sluice._type_for_both(column.type, own.type) %}
    {% set value = sluice._try_cast(column.quoted, type) if converted else sluice._widened(column.quoted, column.type, type) %}
    {% do decided.append(dict(own, type=type, quoted=value)) %}
    {% do stored.append(dict(own, type=type, quoted=sluice._widened(own.quoted, own.type, type))) %}
  {% endfor %}
  {{ return({'decided': sluice._fingerprint(decided) if decided else sluice._null_text(), 'stored': sluice._fingerprint(stored)}) }}
{% endmacro %}
