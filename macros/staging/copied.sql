{# The rows are stored as they were offered, each with an id. Without transactions that table outlasts a crash. So does the
   table of judged rows, whose label says which write it is for, so that the next run can finish that write. #}

{% macro _stage_copy(write, query, others, sorted=none, preamble=none) %}
  {% set engine, rows = sluice._engine(), sluice._new_stage(write, 'offered') %}
  {% set ordered = (sluice._sorts_rows(query) if sorted is none else sorted) and engine.row_position %}
  {% set id = engine.row_position if ordered else engine.row_mark or engine.row_position %}
  {% set sql = 'select *, ' ~ id ~ ' as _sluice__row, ' ~ sluice._label_column(write) ~ '\nfrom (\n' ~ query ~ '\n) as _sluice_offered' %}
  {% set filling = sluice._create_stage_sql(rows, sql, sluice._preamble(query) if preamble is none else preamble) %}
  {% set described = sluice._describe([rows] + others, sluice._keeping_operations_out_sql(write.relation) + filling) %}
  {{ return({
    'rows': rows, 'columns': described[0][:-2], 'others': described[1:], 'in_place': false, 'is_dbts': false, 'row_id': '_sluice__row',
    'carried': ['_sluice__row'] if ordered else [], 'order_by': '\norder by _sluice__row' if ordered else '',
  }) }}
{% endmacro %}


{# `more` is what the write has found out since it began. #}
{% macro _label_column(write, more={}) %}
  {% set label = {'mode': write.mode, 'stamp': write.stamp, 'invocation': write.invocation, 'replay': write.replay} %}
  {{ return(sluice._literal(tojson(dict(label, **more))) ~ ' as _sluice__write') }}
{% endmacro %}


{% macro _without_withheld(stage, withheld) -%}
(
  select _sluice_offered.*
  from {{ stage.rows }} as _sluice_offered
  left join ({{ withheld }}) as _sluice_withheld on _sluice_offered._sluice__row = _sluice_withheld._sluice__row
  where _sluice_withheld._sluice__row is null
)
{%- endmacro %}


{# The `stage` that a dead run has left among its `stages`, what the label says of its `write`, and whether that was `amended`. It
   is none if no row has a label. #}
{% macro _reopen_copy(stages) %}
  {% set judged, offered = sluice._describe([stages.stage, stages.offered]) %}
  {% set ids = judged | map(attribute='id') | list %}
  {% for table in [stages.stage if '_sluice__write' in ids, stages.offered] if table and '_sluice__write' in sluice._by_id(offered) %}
    {% for row in sluice._fetch('select _sluice__write as label from ' ~ table ~ ' limit 1') %}
      {% set stage = {'rows': stages.offered, 'columns': offered[:-2], 'in_place': false, 'row_id': '_sluice__row'} %}
      {{ return({'write': fromjson(row.label), 'stage': stage, 'amended': '_sluice__again' in ids}) }}
    {% endfor %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
