{# The rows are stored as they were offered, each with an id. Without transactions that table outlasts a crash, and says
   which write it is for, so that the next run can finish that write. #}

{% macro _stage_copy(write, query, others, amended, sorted=none, preamble=none) %}
  {% set engine, rows = sluice._engine(), sluice._new_stage(write, 'offered') %}
  {% set ordered = (sluice._sorts_rows(query) if sorted is none else sorted) and engine.row_position %}
  {% set id = engine.row_position if ordered else none if amended else engine.row_mark or engine.row_position %}
  {% set label = {
    'mode': write.mode, 'stamp': write.stamp, 'invocation': write.invocation, 'replay': write.replay, 'amended': amended,
  } %}
  {% set sql -%}
select *, {{ id ~ ' as _sluice__row, ' if id }}{{ sluice._literal(tojson(label)) }} as _sluice__write
from (
{{ query }}
) as _sluice_offered
  {%- endset %}
  {% set filling = sluice._create_stage_sql(rows, sql, sluice._preamble(query) if preamble is none else preamble) %}
  {% set described = sluice._describe([rows] + others, sluice._keeping_operations_out_sql(write.relation) + filling) %}
  {{ return({
    'rows': rows, 'columns': described[0][:-2 if id else -1], 'others': described[1:],
    'in_place': false, 'is_dbts': false, 'row_id': none if amended else '_sluice__row',
    'carried': ['_sluice__row'] if ordered else [], 'order_by': '\norder by _sluice__row' if ordered else '',
  }) }}
{% endmacro %}


{% macro _without_withheld(stage, withheld) -%}
(
  select _sluice_offered.*
  from {{ stage.rows }} as _sluice_offered
  left join ({{ withheld }}) as _sluice_withheld on _sluice_offered._sluice__row = _sluice_withheld._sluice__row
  where _sluice_withheld._sluice__row is null
)
{%- endmacro %}


{# The `stage` that a dead run has left as the table `offered`, and what that says of its `write`. It is none if the table
   has no row, or is not sluice's. #}
{% macro _reopen_copy(offered) %}
  {% set columns = sluice._columns_of(offered) %}
  {% set labelled = '_sluice__write' in sluice._by_id(columns) %}
  {% for row in (sluice._fetch('select _sluice__write as label from ' ~ offered ~ ' limit 1') if labelled else []) %}
    {% set write = fromjson(row.label) %}
    {{ return({'write': write, 'stage': {
      'rows': offered, 'columns': columns | rejectattr('id', 'in', ['_sluice__row', '_sluice__write']) | list,
      'in_place': false, 'row_id': none if write.amended else '_sluice__row', 'carried': [], 'order_by': '',
    }}) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
