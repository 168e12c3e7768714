{# The erasure is recorded first, so that no row leaves without a record. The decisions are erased from last, since they
   lead from a corrected value to the row that was held. If the operation stops, running it again finishes the job. #}
{% macro _erase(model=none, where=none, reason=none, dry_run=false) %}
  {% set node = sluice._model_named(model) %}
  {% do sluice._refuse_for(node, [sluice._expression_problem('`where`', where), sluice._reason_problem(reason)]) %}
  {% set opened = sluice._open_operation(node, dry_run) %}
  {% set opened = dict(opened, standing=sluice._standing_decisions(node, opened.decisions, []), earlier=sluice._earlier_copies(node)) %}
  {% do sluice._run_all(sluice._try_cast_setup()) %}
  {% do sluice._refuse_for(node, [sluice._copy_problem(opened, 'decisions')]) %}
  {% set condition = sluice._condition(where) %}
  {% set found, shown = sluice._rows_to_erase(opened, condition), sluice._shown_by_views(opened, condition) %}
  {% set stages = sluice._left_stages(opened.write) %}
  {% if opened.dry_run or not (found.rows or stages) %}
    {% do sluice._refuse_for(node, shown if not opened.dry_run else []) %}
    {% set first = sluice._erased_text(found) ~ ' would be erased.' if found.rows
      else "`where` matches no row in sluice's " ~ ('tables' if shown else 'copies') ~ ', so nothing was erased.' %}
    {% set of_stages = 'The rows that a stopped build left behind would be dropped, all of them.' if stages else none %}
    {{ return(sluice._close_operation(opened, sluice._outcome(node.name, found.rows, [first, of_stages] + found.notes + shown))) }}
  {% endif %}
  {% do sluice._record_erasure(opened, found.rows, sluice._given_text(reason)) %}
  {% do sluice._finish_and_drop(opened.write, stages) %}
  {% set operation, changed = dict(opened, **sluice._tables_of(node)), [] %}
  {% for place in sluice._places_to_erase(operation, condition) %}
    {% do changed.append(place.relation) if sluice._remove_rows(operation.write, place, place.matching) %}
  {% endfor %}
  {{ return(sluice._close_operation(operation, sluice._outcome(node.name, found.rows, [
    'erased ' ~ sluice._erased_text(found) ~ ', as decision ' ~ operation.id ~ '.',
    'The rows that a stopped build left behind are dropped, all of them.' if stages else none,
    "The model's table and its source are as they were. A row that the source offers again is judged afresh.",
    sluice._after_erasure(changed),
  ] + found.notes + shown, operation.id))) }}
{% endmacro %}


{# The tables that have whole rows of the model, each a `relation` and its `columns`. #}
{% macro _erasable_copies(operation) %}
  {% set earlier, copies = operation.earlier | selectattr('relation.type', 'equalto', 'table') | list, [] %}
  {% for copy in [operation.quarantine, operation.blocked, operation.dropped] + earlier + [operation.decisions]
      if sluice._models_columns(copy.columns) %}
    {% do copies.append(copy) %}
  {% endfor %}
  {{ return(copies) }}
{% endmacro %}


{# How many `rows` match, their `counts` by table, and `notes` on copies that lack a column which `condition` reads. #}
{% macro _rows_to_erase(operation, condition) %}
  {% set counts, notes = {}, [] %}
  {% for copy in sluice._erasable_copies(operation) %}
    {% set wide = sluice._with_all_columns(operation, copy) %}
    {% set columns = sluice._models_columns(copy.columns) + wide.added %}
    {% set provenance = sluice._own_column_names()[:3] | join(', ') %}
    {% set offered = '(select ' ~ sluice._column_list(columns) ~ ', ' ~ provenance ~ ' from ' ~ wide.rows ~ ' as _sluice_copied)' %}
    {% do sluice._refuse_for(operation.node, [sluice._running_problem('`where`', condition, offered, columns)]) %}
    {% for column in sluice._columns_in(condition, wide.added) %}
      {% do notes.append(copy.relation.identifier ~ ' has no column ' ~ column.name
        ~ ', which counted as NULL there. Look for the rows by another.') %}
    {% endfor %}
  {% endfor %}
  {% for place in sluice._places_to_erase(operation, condition) %}
    {% set name = place.relation.identifier %}
    {% do counts.update({name: counts.get(name, 0) + sluice._count_rows('(\n' ~ place.matching ~ '\n)')}) %}
  {% endfor %}
  {{ return({'rows': counts.values() | sum, 'counts': counts, 'notes': notes}) }}
{% endmacro %}


{% macro _erased_text(found) %}
  {% set places = [] %}
  {% for name, rows in found.counts.items() if rows %}
    {% do places.append(sluice._figure(rows) ~ ' in ' ~ name) %}
  {% endfor %}
  {{ return(sluice._amount(found.rows, 'row') ~ (' (' ~ places | join(', ') ~ ')' if places else '')) }}
{% endmacro %}


{# The `rows` of a copy, with NULL in the model's columns that only other copies have. Those are `added`. #}
{% macro _with_all_columns(operation, copy) %}
  {% set wide = {'rows': copy.relation, 'added': []} %}
  {% for other in sluice._erasable_copies(operation) %}
    {% set more = sluice._models_columns(other.columns) | rejectattr('id', 'in', sluice._by_id(copy.columns + wide.added)) | list %}
    {% do wide.update({'rows': sluice._with_null_columns(wide.rows, more, other.relation), 'added': wide.added + more}) %}
  {% endfor %}
  {{ return(wide) }}
{% endmacro %}


{# A query for the rows of a copy that meet `condition`, as they were held or as a correction made them. #}
{% macro _matching_rows_sql(operation, copy, condition) %}
  {% set shape = sluice._shape(sluice._models_columns(copy.columns), operation.decisions.columns) | rejectattr('held_as', 'none') | list %}
  {% set sql -%}
select * from {{ sluice._with_all_columns(operation, copy).rows }} as _sluice_held
where {{ "_sluice_decision <> 'erase' and " if sluice._has_decisions_shape(copy.columns) }}(
  {{ condition }}
{%- for corrected in (sluice._as_corrected(operation, sluice._print_in_shape(shape, 'held_as')) if shape else []) %}
  or {{ sluice._print_in_shape(shape, 'offered_as') }} in (select _sluice__was from {{ corrected }} as _sluice_held where {{ condition }})
{%- endfor %}
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# Corrected rows with their new values, to put after `from`: after each correction alone, and after all those that stand.
   `_sluice__was` is the SQL `print` of their old values. #}
{% macro _as_corrected(operation, print) %}
  {% set decisions, wide = operation.decisions, sluice._with_all_columns(operation, operation.decisions) %}
  {% set columns, own = sluice._models_columns(decisions.columns) + wide.added, sluice._own_column_names()[:3] %}
  {% set sql -%}
(
      select
      {%- for column in columns %}
      {%- set new = sluice._corrected_column(decisions.columns, column) %}
      {%- if new %}
        case when {{ sluice._array_has_any('_sluice_changes', [column.id]) }}
          then {{ sluice._widened(new.quoted, new.type, column.type) }} else {{ column.quoted }} end as {{ column.quoted }},
      {%- else %}
        {{ column.quoted }},
      {%- endif %}
      {%- endfor %}
        {{ own | join(', ') }}, {{ print }} as _sluice__was
      from {{ wide.rows }} as _sluice_decisions
      where _sluice_decision = 'correct'
    )
  {%- endset %}
  {% if not operation.standing %}
    {{ return([sql]) }}
  {% endif %}
  {% set names = sluice._column_list(columns) ~ ', ' ~ own | join(', ') %}
  {% set rows = '(select ' ~ names ~ ' from ' ~ wide.rows ~ " as _sluice_decisions where _sluice_decision = 'correct')" %}
  {% set together = sluice._decided_sql(operation.standing, rows, columns, dict(sluice._as_they_are(own), _sluice__was=print)) %}
  {{ return([sql, '(\n' ~ together ~ '\n)']) }}
{% endmacro %}


{# One row that has no value of the model's, and not the `where`, which may have some. #}
{% macro _record_erasure(operation, rows, reason) %}
  {% set decision = sluice._decision_columns_sql(operation, 'erase', reason, {'_sluice_erased': 'cast(' ~ rows ~ ' as bigint)'}) %}
  {% set record = 'select ' ~ sluice._never_held_sql() ~ ',\n  ' ~ decision %}
  {% do sluice._add_decisions(operation, operation.decisions, sluice._operations_stage(operation, 'decided', record)) %}
{% endmacro %}


{# The tables and the views with rows of the model that it has left under earlier names. #}
{% macro _earlier_copies(node) %}
  {% set places, copies = [], [] %}
  {% for listed in sluice._logged_places([node])[node.unique_id] %}
    {% do places.extend(listed) %}
  {% endfor %}
  {% for kind in ['quarantine', 'blocked', 'dropped', 'decisions'] %}
    {% do copies.extend(sluice._companions_at(node, places, kind)) %}
  {% endfor %}
  {{ return(copies) }}
{% endmacro %}


{# Every table that may have something of the rows that meet `condition`, with a query for what is `matching` there. The rows
   of a copy lead to the rest, so those come after it. #}
{% macro _places_to_erase(operation, condition) %}
  {% set copies = [] %}
  {% for copy in sluice._erasable_copies(operation) %}
    {% do copies.append(dict(copy, matching=sluice._matching_rows_sql(operation, copy, condition))) %}
  {% endfor %}
  {{ return(sluice._metrics_to_erase(operation, copies, condition) + sluice._failures_to_erase(operation, copies, condition) + copies) }}
{% endmacro %}


{# The quarantine of a view is a view of its source. This is a line for each that shows a matching row. #}
{% macro _shown_by_views(operation, condition) %}
  {% set own, lines = sluice._own_companion(operation.write.relation, 'quarantine'), [] %}
  {% for view in [own] + operation.earlier | map(attribute='relation') | list if view and view.type == 'view' %}
    {% set rows = sluice._count_rows('(select * from ' ~ view ~ ' as _sluice_held where ' ~ condition ~ ')') %}
    {% do lines.append(view ~ ' is a view, and shows ' ~ sluice._amount(rows, 'matching row') ~ " of the model's source. "
      ~ 'Erase the rows there.') if rows %}
  {% endfor %}
  {{ return(lines) }}
{% endmacro %}
