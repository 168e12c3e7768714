{# A replay writes held values in the model's present types, and only those that keep their value. #}

{# The query `held`, whose rows are in the quarantine's shape, in the model's types. `obstacle` is SQL for one that is known. #}
{% macro _converted_sql(write, stage, shape, held, obstacle) %}
  {% set selected, whole, lost = [], [], [] %}
  {% for column in shape %}
    {% set value = column.quoted if column.type == column.offered_as else sluice._try_cast(column.quoted, column.offered_as) %}
    {% do selected.append(column.quoted if value == column.quoted else value ~ ' as ' ~ column.quoted) %}
    {% if value != column.quoted %}
      {% do whole.append(sluice._converts_whole(column, value)) %}
    {% endif %}
    {% if column.id in stage.stored_types %}
      {% do whole.append(sluice._is_stored_whole(value, column.offered_as, stage.stored_types[column.id])) %}
    {% endif %}
  {% endfor %}
  {% if write.node.config.get('on_schema_change') != 'sync_all_columns' %}
    {% set unoffered = sluice._lost_columns(stage.columns, stage.quarantine.columns) %}
    {% for column in unoffered | selectattr('id', 'in', sluice._by_id(stage.table_columns)) %}
      {% do lost.append(column.quoted ~ ' is not null') %}
    {% endfor %}
  {% endif %}
  {% set sql -%}
select {{ selected | join(', ') }}, _sluice__print as _sluice__held, _sluice_replaces as _sluice__replaces,
  coalesce(_sluice_offered_at, _sluice_quarantined_at) as _sluice__at,
  case
    when {{ obstacle }} is not null then {{ obstacle }}
    when not coalesce({{ whole | join('\n      and ') or 'true' }}, false) then 'type'
    when {{ lost | join(' or ') or 'false' }} then 'column'
    when _sluice_replaces = {{ sluice._incomplete() }} then 'excluded'
    {%- if write.strategy.predicates_skip %}
    when not {{ write.strategy.reach or 'false' }} then 'predicates'
    {%- endif %}
  end as _sluice__obstacle
from (
{{ held }}
) as _sluice_held
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# Whether `value`, which is the held `column` in the model's type, is still the same value. Text that spells a number
   or a time may spell it another way. #}
{% macro _converts_whole(column, value) %}
  {% set back = sluice._widened(value, column.offered_as, column.type) %}
  {% set same = sluice._telling_text(back, column.type) ~ ' = ' ~ sluice._telling_text(column.quoted, column.type) %}
  {% set ways = [column.quoted ~ ' is null', same] %}
  {% set widest = {'number': 'decimal(38,18)', 'time': 'timestamp'}.get(sluice._type_family(column.offered_as)) %}
  {% if widest and sluice._type_family(column.type) == 'text' %}
    {% do ways.append(sluice._try_cast(column.quoted, widest) ~ ' = ' ~ sluice._try_cast(value, widest)) %}
  {% endif %}
  {{ return('(' ~ ways | join(' or ') ~ ')') }}
{% endmacro %}


{# Whether a `value` of the model's `type` is the same after the table has converted it to its own, `stored`. #}
{% macro _is_stored_whole(value, type, stored) %}
  {% set converted = sluice._try_cast(value, stored) %}
  {% set comparable = converted if sluice._type_family(type) == sluice._type_family(stored) else sluice._try_cast(converted, type) %}
  {{ return('(' ~ value ~ ' is null or ' ~ value ~ ' = ' ~ comparable ~ ')') }}
{% endmacro %}
