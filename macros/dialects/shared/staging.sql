{# Where rows wait during a write.

   With transactions, writing the rows twice would be most of the cost. So the query runs into the relation that dbt
   asked for, which nobody can see yet. Only the rows that break a rule are copied aside, and the withheld ones are
   then deleted by their row ids.

   Without transactions, every row is stored with its judgement in a table that outlasts a crash, and dbt is given a
   query for the rows that pass. #}

{# Makes the rows of `query` ready to be judged, and describes them along with the relations `others`. With `reread`
   they can be read more than once. With `add_to`, more rows can be judged along with them, and they can be changed first.
   Returns:
     rows        what to put after `from`
     columns     the query's, and `others` for those of the other relations
     in_place    whether `rows` is dbt's own relation
     row_id      the column by which withheld rows are deleted from `rows`, or none
     carried     sluice's own columns in `rows`, and `order_by` if the query's order has to be restored from them #}
{% macro _stage_rows(write, call, query, others, reread, add_to) %}
  {% set traits = sluice._traits() %}
  {% set by_row_id = traits.transactions and traits.row_id and not add_to %}
  {% set order = sluice._keeping_order(query) if not by_row_id else {'query': query, 'carried': [], 'order_by': ''} %}
  {% set all_columns = not sluice._meta(write.node).get('quarantine_only') %}
  {% set in_place = by_row_id and all_columns and call.makes_table and (call.temporary or sluice._is_plain_table(write.node, call)) %}

  {% if in_place %}
    {% set rows = call.relation.incorporate(type='table') %}
    {% set first = sluice._fill_in_place_sql(write, call, query) %}
  {% elif reread or add_to or by_row_id or sluice._sql_header() or not traits.describes_queries %}
    {% set rows = sluice._new_stage(write, 'offered') %}
    {% set first = sluice._create_stage_sql(rows, order.query, adapter.dispatch('query_preamble', 'sluice')(query)) %}
  {% else %}
    {% set rows, first = '(\n' ~ order.query ~ '\n)', [] %}
  {% endif %}

  {% set described = sluice._describe([rows] + others, sluice._keeping_operations_out_sql(write.relation) + first) %}
  {% set columns = described[0] | rejectattr('id', 'in', order.carried) | list %}
  {{ return({
    'rows': rows,
    'columns': columns,
    'others': described[1:],
    'in_place': in_place,
    'row_id': traits.row_id if by_row_id and not sluice._column_named(columns, traits.row_id) else none,
    'carried': order.carried,
    'order_by': order.order_by,
  }) }}
{% endmacro %}


{# A contract's constraints would refuse the rows before the gate saw them. An index, or a post-hook's DDL, would meet
   rows whose delete is not committed. A table with a layout is left to dbt. #}
{% macro _is_plain_table(node, call) %}
  {% set has_layout = call.keywords.values() | select | list %}
  {{ return(not (sluice._has_contract(node) or node.config.get('indexes') or sluice._other_hooks(node, 'post') or has_layout)) }}
{% endmacro %}


{# `_stage_rows` for a view, which stores nothing. #}
{% macro _stage_view(query, others, reorders) %}
  {% if sluice._sql_header() and sluice._traits().sessions %}
    {% do sluice._run(sluice._sql_header()) %}
  {% endif %}
  {% set order = sluice._keeping_order(query) if reorders else {'query': query, 'carried': [], 'order_by': ''} %}
  {{ return({
    'rows': '(\n' ~ order.query ~ '\n)',
    'columns': sluice._query_columns(query),
    'others': sluice._describe(others),
    'in_place': false,
    'row_id': none,
    'carried': order.carried,
    'order_by': order.order_by,
  }) }}
{% endmacro %}


{# Judging may shuffle rows, so those of a sorted query are numbered first. #}
{% macro _keeping_order(query) %}
  {% if not (sluice._sorts_rows(query) and sluice._traits().row_position) %}
    {{ return({'query': query, 'carried': [], 'order_by': ''}) }}
  {% endif %}
  {{ return({
    'query': 'select *, ' ~ sluice._traits().row_position ~ ' as _sluice__position from (\n' ~ query ~ '\n) as sorted',
    'carried': ['_sluice__position'],
    'order_by': '\norder by _sluice__position',
  }) }}
{% endmacro %}


{% macro _fill_in_place_sql(write, call, query) %}
  {% set statements = [sluice._hand_on(call, query)] %}
  {% if call.relation.identifier != this.identifier and not call.temporary %}
    {% do sluice._note_stage(write, 'dbt', call.relation.incorporate(type='table')) %}
    {% if sluice._traits().commit_before_delete and sluice._alone_in_transaction(call) %}
      {% do statements.extend(['commit', 'begin']) %}
    {% endif %}
  {% endif %}
  {{ return(statements) }}
{% endmacro %}


{# The statements that take the withheld rows out of the stage, where they are to be deleted. `judged` is the table of
   judged rows, which has only those that break a rule if the stage has a `row_id`. #}
{% macro _sifting_sql(stage, judged) %}
  {% set withheld = 'from ' ~ judged ~ ' where _sluice__fate is not null' %}
  {% if stage.row_id %}
    {% set condition = stage.row_id ~ ' in (select _sluice__row ' ~ withheld ~ ')' %}
    {{ return(adapter.dispatch('delete_staged_sql', 'sluice')(stage.rows, condition)) }}
  {% elif not stage.in_place %}
    {{ return([]) }}
  {% endif %}
  {% set any_withheld = 'exists (select 1 ' ~ withheld ~ ')' %}
  {% set passing = 'select ' ~ sluice._column_list(stage.columns) ~ ' from ' ~ judged ~ ' where _sluice__fate is null' %}
  {{ return([
    'delete from ' ~ stage.rows ~ ' where ' ~ any_withheld,
    'insert into ' ~ stage.rows ~ '\n' ~ passing ~ ' and ' ~ any_withheld,
  ]) }}
{% endmacro %}

{% macro default__delete_staged_sql(table, condition) %}
  {{ return(['delete from ' ~ table ~ '\nwhere ' ~ condition]) }}
{% endmacro %}


{# A query for the rows that pass, once the stage is sifted. It has the model's columns, those that the stage carries,
   and `_sluice__held`. #}
{% macro _passing_sql(stage, judged) %}
  {% set columns = ([sluice._column_list(stage.columns)] + stage.carried) | join(', ') %}
  {% if stage.row_id %}
    {{ return('select ' ~ columns ~ ', ' ~ sluice._null_text() ~ ' as _sluice__held from ' ~ stage.rows) }}
  {% endif %}
  {{ return('select ' ~ columns ~ ', _sluice__held from ' ~ judged ~ ' where _sluice__fate is null') }}
{% endmacro %}
