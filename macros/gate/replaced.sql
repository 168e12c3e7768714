{# Which stored rows a write replaces, since those are no duplicates of its own. #}

{# The rows of `table` that a write leaves there, if it writes the rows `written`, which may be none. #}
{% macro _rows_left(strategy, table, written) %}
  {% set replaces = written and strategy.replaced_by %}
  {% set sql -%}
(
  select _sluice_stored.* from {{ table }} as _sluice_stored
  {%- if replaces %}
  {{ sluice._join_count(written ~ ' as _sluice_written', 'true', sluice._replacing_keys(strategy), '_sluice__by') }}
  {%- endif %}
  where not coalesce({{ strategy.range or 'false' }}
    , false)
  {%- if strategy.ahead %}
    and not coalesce({{ strategy.ahead }}, false)
  {%- endif %}
  {%- if replaces %}
    and not (_sluice__by_rows is not null and {{ strategy.reach or 'true' }})
  {%- endif %}
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{% macro _replacing_keys(strategy) %}
  {% set keys = [] %}
  {% for term in strategy.replaced_by %}
    {% do keys.append((term, strategy.null_keys_match)) %}
  {% endfor %}
  {{ return(keys) }}
{% endmacro %}


{# A stored row with the same keys is no duplicate if the write is sure to replace it. That takes a `unique_key` within
   the rule's keys, no predicate that hides stored rows, and no NULL that the rule matches and the strategy does not. #}
{% macro _looks_at_the_table(write, rule) %}
  {% set strategy = write.strategy %}
  {% if write.mode != 'incremental' or strategy.range == 'true' or strategy.keeps_history %}
    {{ return(false) }}
  {% endif %}
  {% set covered = strategy.replaced_by and sluice._all_among(strategy.replaced_by, rule['keys']) %}
  {% set nulls_agree = strategy.null_keys_match or rule.test.type == 'dbt.unique' %}
  {{ return(not (covered and nulls_agree and strategy.reach in ['true', none])) }}
{% endmacro %}


{# Whether one row's update of a stored row can free a unique value for another row. #}
{% macro _counts_on_updates(write, rules) %}
  {% for rule in rules if rule.kind == 'duplicates' and write.strategy.replaced_by and sluice._looks_at_the_table(write, rule) %}
    {% if not sluice._all_among(write.strategy.replaced_by, rule['keys']) %}
      {{ return(true) }}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{# The withheld rows of a key for which the write also has good ones, and the table has earlier ones, to put after `from`. #}
{% macro _displaced_rows_sql(strategy, stage, judgement) -%}
{%- set key = sluice._key_text(strategy.replaced_by, strategy.null_keys_match) -%}
{%- set withheld = '(select * from ' ~ judgement.rows ~ " where _sluice__fate <> 'discard' and _sluice__held is null)" -%}
(
  select 1 as found from {{ withheld }} as _sluice_withheld
  where {{ key }} in (select {{ key }} from {{ judgement.left }} as _sluice_passing)
    and {{ key }} in (select {{ key }} from {{ sluice._stored_near(strategy, stage, withheld) }} as _sluice_stored)
)
{%- endmacro %}
