{# Where a write's rows wait while they are checked. There are two ways, and this file is their interface.

     in_place.sql   With transactions the rows are stored once, and those that are withheld are deleted.
     copied.sql     Otherwise they go into a table of their own, which never changes, and dbt copies those that pass. #}

{# Runs `query` into a stage, and describes it along with the tables `others`. With `amended`, rows will be changed or
   added before they are written. Returns:
     rows        the table
     columns     the query's, and `others` for those of the other tables
     in_place    which way it is
     is_dbts     whether the table is the one that dbt asked for in `call`
     row_id      the column that tells its rows apart
     carried     the columns of sluice's that have to stay with a row, and `order_by` if they restore the query's order #}
{% macro _stage_rows(write, call, query, others, amended) %}
  {% set in_place = sluice._engine().transactions and not amended %}
  {{ return(sluice._stage_in_place(write, call, query, others) if in_place else sluice._stage_copy(write, query, others)) }}
{% endmacro %}


{# The statements that come before any row of the stage is noted by its `row_id`, to be taken out later. #}
{% macro _before_sifting_sql(stage, call) %}
  {{ return(sluice._commit_stage_sql(call) if stage.is_dbts else []) }}
{% endmacro %}


{# Takes out of the stage the rows whose ids the query `withheld` has. Returns the rest, to put after `from`. #}
{% macro _sift(stage, withheld) %}
  {{ return(sluice._delete_withheld(stage, withheld) if stage.in_place else sluice._without_withheld(stage, withheld)) }}
{% endmacro %}
