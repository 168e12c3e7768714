{# The judged rows that meet `condition`, with the model's kept columns and sluice's. By default they are the rows to
   hold. Those that a replay took from the quarantine are there already. #}
{% macro _withheld_rows_sql(write, stage, judgement, condition="_sluice__fate = 'quarantine' and _sluice__held is null") %}
  {% set kept = sluice._kept_values(stage.columns | rejectattr('excluded') | list) %}
  {% if not judgement.rows %}
    {{ return('select ' ~ (kept + [sluice._never_held_sql()]) | join(', ') ~ '\nfrom ' ~ stage.rows ~ ' as _sluice_offered where false') }}
  {% endif %}
  {% set strategy = write.strategy %}
  {% set whole = kept | length == stage.columns | length %}
  {% set notes_replaced = whole and write.mode == 'incremental' and strategy.plain and strategy.replaced_by and not write.batch_id %}
  {% set replaces = '_sluice__replaced' if notes_replaced else 'null' if whole else sluice._incomplete() %}
  {% set own = sluice._own_columns_sql('_sluice__broken', sluice._literal(write.invocation), sluice._timestamp(write.stamp), replaces) %}
  {% set sql -%}
select {{ (kept + [own]) | join(', ') }}
from {{ judgement.rows }} as _sluice_judged
{{ sluice._join_replaced_row(strategy, stage, judgement, condition) if notes_replaced }}
where {{ condition }}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# A join that gives each withheld row the fingerprint of the table's row that it would have replaced. A replay may
   overwrite that very row and no other. There is none if the table has several rows under the key, or if the write
   also has a good row for it, since either of the two may then be the newer. #}
{% macro _join_replaced_row(strategy, stage, judgement, condition) -%}
{%- set key = sluice._key_text(strategy.replaced_by, strategy.null_keys_match) -%}
{%- set withheld = '(select * from ' ~ judgement.rows ~ ' as _sluice_judged where ' ~ condition ~ ')' -%}
left join (
  select {{ key }} as _sluice__key, max({{ sluice._stored_print(stage) }}) as _sluice__replaced
  from {{ sluice._stored_near(strategy, stage, withheld) }} as _sluice_stored
  where {{ key }} in (
    select {{ key }} from {{ withheld }} as _sluice_withheld
    {{ dbt.except() | trim }}
    select {{ key }} from ({{ sluice._passing_sql(stage, judgement) }}) as _sluice_passing
  )
  group by 1
  having count(*) = 1
) as _sluice_replaced on {{ key }} = _sluice__key
{%- endmacro %}
