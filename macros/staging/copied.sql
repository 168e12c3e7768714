{# The rows are stored as they were offered, each with an id. Without transactions that table outlasts a crash, and a
   label says which write it is for, so that the next run can finish that write. An `amended` write may have no offered
   row to carry the label. All its rows are judged, so the judged ones do. #}

{% macro _stage_copy(write, query, others, amended, sorted=none, preamble=none) %}
  {% set engine, rows = sluice._engine(), sluice._new_stage(write, 'offered') %}
  {% set ordered = (sluice._sorts_rows(query) if sorted is none else sorted) and engine.row_position %}
  {% set id = engine.row_position if ordered else none if amended else engine.row_mark or engine.row_position %}
  {% set own = ([id ~ ' as _sluice__row'] if id else []) + ([] if amended else [sluice._label_column(write)]) %}
  {% set sql = 'select ' ~ (['*'] + own) | join(', ') ~ '\nfrom (\n' ~ query ~ '\n) as _sluice_offered' %}
  {% set filling = sluice._create_stage_sql(rows, sql, sluice._preamble(query) if preamble is none else preamble) %}
  {% set described = sluice._describe([rows] + others, sluice._keeping_operations_out_sql(write.relation) + filling) %}
  {{ return({
    'rows': rows, 'columns': described[0][:described[0] | length - own | length], 'others': described[1:],
    'in_place': false, 'is_dbts': false, 'row_id': none if amended else '_sluice__row',
    'carried': ['_sluice__row'] if ordered else [], 'order_by': '\norder by _sluice__row' if ordered else '',
  }) }}
{% endmacro %}


{% macro _label_column(write) %}
  {% set label = {'mode': write.mode, 'stamp': write.stamp, 'invocation': write.invocation, 'replay': write.replay} %}
  {{ return(sluice._literal(tojson(label)) ~ ' as _sluice__write') }}
{% endmacro %}


{% macro _without_withheld(stage, withheld) -%}
(
  select _sluice_offered.*
  from {{ stage.rows }} as _sluice_offered
  left join ({{ withheld }}) as _sluice_withheld on _sluice_offered._sluice__row = _sluice_withheld._sluice__row
  where _sluice_withheld._sluice__row is null
)
{%- endmacro %}


{# The `stage` that a dead run has left among its `stages`, and what the label says of its `write`. It is none if no row
   has a label. #}
{% macro _reopen_copy(stages) %}
  {% set tables = [stages.stage, stages.offered] | select | list %}
  {% for table, columns in zip(tables, sluice._describe(tables)) if '_sluice__write' in sluice._by_id(columns) %}
    {% set own = [] %}
    {% for column in columns if not column.id.startswith('_sluice__') %}
      {% do own.append(column) %}
    {% endfor %}
    {% set row_id = '_sluice__row' if table.identifier != stages.stage.identifier else none %}
    {% set stage = {'rows': table, 'columns': own, 'in_place': false, 'row_id': row_id, 'carried': [], 'order_by': ''} %}
    {% set labels = sluice._fetch('select _sluice__write as label from ' ~ table ~ ' limit 1') %}
    {{ return({'write': fromjson(labels[0].label), 'stage': stage} if labels else none) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
