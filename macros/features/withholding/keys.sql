{# Finding the table's rows by their key, so that a write does not cost by all that the table has. #}

{# A join that keeps the rows which have the key of one of `rows`. Keys are compared as the strategy compares them, under
   their collation. #}
{% macro _join_on_key(strategy, rows) -%}
join (
    select distinct {% for term in strategy.replaced_by %}{{ term }} as _sluice__key_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
    from {{ rows }} as _sluice_keyed
  ) as _sluice__keys
  {%- for term in strategy.replaced_by %}
    {{ 'on' if loop.first else 'and' }} {{ sluice._equal(term, '_sluice__key_' ~ loop.index, strategy.null_keys_match) }}
  {%- endfor %}
{%- endmacro %}


{# The rows of the stage's table that may have the key of one of `rows`, to put after `from`. An index on the key can find
   them. If the key is an expression or needs a conversion, which might throw, this is the whole table. #}
{% macro _stored_near(strategy, stage, rows) %}
  {% for term in strategy.replaced_by or [''] %}
    {% set offered, stored = sluice._column_named(stage.columns, term), sluice._column_named(stage.table_columns, term) %}
    {% if not (offered and stored and sluice._alike(offered.type, stored.type)) %}
      {{ return(stage.table) }}
    {% endif %}
  {% endfor %}
  {% set sql -%}
(
  select _sluice_stored.* from {{ stage.table }} as _sluice_stored
  {{ sluice._join_on_key(strategy, rows) }}
  {%- if not strategy.null_keys_match %}
  union all
  select * from {{ stage.table }} as _sluice_stored where {{ strategy.replaced_by | join(' is null or ') }} is null
  {%- endif %}
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
