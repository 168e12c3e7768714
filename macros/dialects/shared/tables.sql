{# The tables that sluice keeps, such as the quarantine and the log: how they change, and what they may reveal. No change
   may take a user's view with it. #}

{% macro _drop_sql(relation) %}
  {{ return('drop ' ~ relation.type ~ ' if exists ' ~ relation.render()) }}
{% endmacro %}


{# The statement that makes a table, and fails if another run has made it meanwhile. #}
{% macro _create_sql(relation, sql) %}
  {{ return('create table ' ~ relation ~ sluice._traits().table_options ~ ' as\n' ~ sql) }}
{% endmacro %}


{# Statements that make a table or a view in place of `existing`, which may be none. The query may read `existing`. #}
{% macro _replace_sql(relation, existing, sql) %}
  {{ return(adapter.dispatch('replace_relation_sql', 'sluice')(relation, existing, sql)) }}
{% endmacro %}

{% macro default__replace_relation_sql(relation, existing, sql) %}
  {% set other_type = [sluice._drop_sql(existing)] if existing and existing.type != relation.type else [] %}
  {{ return(other_type + sluice.default__create_scratch_sql(relation, sql)) }}
{% endmacro %}


{# Statements that give a table other rows of the same columns. The query may read that table. #}
{% macro _refill_sql(write, relation, sql) %}
  {% if sluice._traits().transactions %}
    {% set fresh = sluice._new_stage(write, 'fresh') %}
    {{ return(sluice._create_stage_sql(fresh, sql) + ['delete from ' ~ relation, 'insert into ' ~ relation ~ ' select * from ' ~ fresh]) }}
  {% endif %}
  {{ return(sluice._replace_sql(relation, relation, sql)) }}
{% endmacro %}


{# Statements that drop a table, or empty it where a view keeps it from being dropped. #}
{% macro _discard_sql(relation) %}
  {{ return(adapter.dispatch('discard_table_sql', 'sluice')(relation)) }}
{% endmacro %}

{% macro default__discard_table_sql(relation) %}
  {{ return([sluice._drop_sql(relation)]) }}
{% endmacro %}


{# Statements that append the rows of `sql`, which reads the same table. Microbatches may do that at once, and without
   transactions only appends that read nothing of their table never conflict. #}
{% macro _append_sql(write, relation, names, sql) %}
  {% set insert = 'insert into ' ~ relation ~ ' (' ~ names ~ ')\n' %}
  {% if write.batch_id and not sluice._traits().transactions %}
    {% set fresh = sluice._new_stage(write, 'fresh') %}
    {{ return(sluice._create_stage_sql(fresh, sql) + [insert ~ 'select * from ' ~ fresh]) }}
  {% endif %}
  {{ return([insert ~ sql]) }}
{% endmacro %}


{# What a user must know now that a column was removed from `relation`, or none. #}
{% macro _after_removal(relation) %}
  {% set text = sluice._traits().after_removal %}
  {{ return(text | replace('<table>', relation | string) if text else none) }}
{% endmacro %}


{# Why those who may read a model might see more in a copy of its rows, or none. #}
{% macro _what_a_copy_may_reveal(relation) %}
  {{ return(adapter.dispatch('hidden_policies', 'sluice')(relation)) }}
{% endmacro %}

{% macro default__hidden_policies(relation) %}
  {{ return(none) }}
{% endmacro %}


{# Whether a relation that was there at the start of the run still is. #}
{% macro _still_exists(relation) %}
  {{ return(adapter.dispatch('relation_exists', 'sluice')(relation)) }}
{% endmacro %}

{% macro default__relation_exists(relation) %}
  {{ return(sluice._existing(relation) is not none) }}
{% endmacro %}
