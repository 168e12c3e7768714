{# The tables that sluice keeps, such as the quarantine and the log: how they change, and what they may reveal. No change
   may take a user's view with it. #}

{% macro _drop_sql(relation) %}
  {{ return('drop ' ~ relation.type ~ ' if exists ' ~ relation.render()) }}
{% endmacro %}


{# The statement that makes a table, and fails if another run has made it meanwhile. #}
{% macro _create_sql(relation, sql) %}
  {{ return('create table ' ~ relation ~ sluice._table_options(relation) ~ ' as\n' ~ sql) }}
{% endmacro %}


{# Statements that make a table or a view in place of `existing`, which may be none. The query may read `existing`. #}
{% macro _replace_sql(relation, existing, sql) %}
  {{ return(sluice[sluice._engine().replace_relation_sql or '_create_or_replace_sql'](relation, existing, sql)) }}
{% endmacro %}


{% macro _create_or_replace_sql(relation, existing, sql) %}
  {% set other_type = [sluice._drop_sql(existing)] if existing and existing.type != relation.type else [] %}
  {% set options = sluice._table_options(relation) if relation.type == 'table' else '' %}
  {{ return(other_type + ['create or replace ' ~ relation.type ~ ' ' ~ relation.render() ~ options ~ ' as\n' ~ sql]) }}
{% endmacro %}


{# Statements that drop a table, or empty it where a view keeps it from being dropped. #}
{% macro _discard_sql(relation) %}
  {% set own = sluice._engine().discard_table_sql %}
  {{ return(sluice[own](relation) if own else [sluice._drop_sql(relation)]) }}
{% endmacro %}


{# What a user must know now that a column was removed from `relation`, or none. #}
{% macro _after_removal(relation) %}
  {% set text = sluice._engine().after_removal %}
  {{ return(text | replace('<table>', relation | string) if text else none) }}
{% endmacro %}


{# Why those who may read a model might see more in a copy of its rows, or none. #}
{% macro _what_a_copy_may_reveal(relation) %}
  {% set own = sluice._engine().hidden_policies %}
  {{ return(sluice[own](relation) if own else none) }}
{% endmacro %}


{# Whether a relation that was there at the start of the run still is. #}
{% macro _still_exists(relation) %}
  {% set own = sluice._engine().relation_exists %}
  {{ return(sluice[own](relation) if own else sluice._existing(relation) is not none) }}
{% endmacro %}


{# Statements that make a table or a view that nothing else reads, in place of any of that name. #}
{% macro _create_scratch_sql(relation, sql) %}
  {% set own = sluice._engine().create_scratch_sql %}
  {{ return(sluice[own](relation, sql) if own else sluice._create_or_replace_sql(relation, none, sql)) }}
{% endmacro %}


{# What follows the name of a table in the statement that creates it. #}
{% macro _table_options(relation) %}
  {% set engine = sluice._engine() %}
  {{ return(sluice[engine.own_table_options](relation) if engine.own_table_options else engine.table_options) }}
{% endmacro %}


{# The statements that delete the rows of one of sluice's tables that meet `condition`. #}
{% macro _delete_sql(relation, condition='true') %}
  {% set own = sluice._engine().before_delete_sql %}
  {{ return((sluice[own](relation) if own else []) + ['delete from ' ~ relation ~ '\nwhere ' ~ condition]) }}
{% endmacro %}


{# The `column mask` or the `row filter` that the engine's catalog shows on a relation, or none. #}
{% macro _policy_in_the_catalog(relation) %}
  {% set own = sluice._engine().policy_on %}
  {{ return(sluice[own](relation) if own and flags.WHICH in ['build', 'run', 'snapshot', 'retry', 'run-operation'] else none) }}
{% endmacro %}


{# Whether a view is dropped along with any table that it reads. #}
{% macro _views_go_with_their_tables() %}
  {{ return(sluice._engine().binds_views) }}
{% endmacro %}


{% macro _catalog_has_policies() %}
  {{ return(sluice._engine().policy_on) }}
{% endmacro %}
