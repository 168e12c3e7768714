{# Writing the rows twice would be most of a write's cost. So the query runs into the relation that dbt asked for, which
   nobody can see until the commit. Where that relation could not take a bad row, a temporary table stands in for it. #}

{% macro _stage_in_place(write, call, query, others) %}
  {% set is_dbts, row_id = sluice._takes_every_row(write.node, call), sluice._engine().row_id %}
  {% set rows = call.relation.incorporate(type='table') if is_dbts else sluice._new_stage(write, 'offered') %}
  {% set filling = [sluice._hand_on(call, query)] if is_dbts else sluice._create_stage_sql(rows, query, sluice._preamble(query)) %}
  {% do sluice._note_stage(write, 'dbt', rows) if is_dbts and rows.identifier != this.identifier and not call.temporary %}
  {% set described = sluice._describe([rows] + others, sluice._keeping_operations_out_sql(write.relation) + filling) %}
  {% if row_id in described[0] | map(attribute='id') | list %}
    {{ return(sluice._copy_instead(write, rows, others)) }}
  {% endif %}
  {{ return({
    'rows': rows, 'columns': described[0], 'others': described[1:],
    'in_place': true, 'is_dbts': is_dbts, 'row_id': row_id, 'carried': [], 'order_by': '',
  }) }}
{% endmacro %}


{# A contract's constraints would refuse the rows before the gate saw them. An index, or a post-hook's DDL, would meet
   rows whose delete is not committed. A table with a layout is left to dbt. A table's statistics would remember the excluded
   values of a withheld row. #}
{% macro _takes_every_row(node, call) %}
  {% set meta, has_layout = sluice._meta(node), call.keywords.values() | select | list %}
  {% set has_hooks = (node.config.get('post-hook') or node.config.get('post_hook')) and sluice._other_hooks(node, 'post') %}
  {% set is_special = has_layout or has_hooks or sluice._has_contract(node) or node.config.get('indexes')
    or meta.get('quarantine_exclude') %}
  {{ return(true if call.makes_table and not meta.get('quarantine_only') and (call.temporary or not is_special) else false) }}
{% endmacro %}


{# A column of the model's has the name of the engine's row id, and hides it. So no row could be deleted. #}
{% macro _copy_instead(write, table, others) %}
  {% set aside = sluice._new_stage(write, 'aside') %}
  {% do sluice._run_all(sluice._create_stage_sql(aside, 'select * from ' ~ table) + [sluice._drop_sql(table)]) %}
  {% do sluice._forget_stage(write, 'dbt') %}
  {{ return(sluice._stage_copy(write, 'select * from ' ~ aside, others, sorted=true, preamble='')) }}
{% endmacro %}


{# A commit gives the rows new ids, so it cannot come later. #}
{% macro _commit_stage_sql(call) %}
  {% set pays = sluice._engine().commit_before_delete and not call.temporary %}
  {{ return(['commit', 'begin'] if pays and sluice._alone_in_transaction(call) else []) }}
{% endmacro %}


{% macro _delete_withheld(stage, withheld) %}
  {% set delete = 'delete from ' ~ stage.rows ~ '\nwhere ' ~ stage.row_id ~ ' in (' ~ withheld ~ ')' %}
  {% set own = sluice._engine().delete_staged_sql %}
  {% do sluice._run_all(sluice[own](stage.rows, delete) if own else [delete]) %}
  {{ return(stage.rows) }}
{% endmacro %}
