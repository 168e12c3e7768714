{# Changing the rows of a table by a query that reads that table. #}

{# Statements that give a table other rows of the same columns. The query may read that table. #}
{% macro _refill_sql(write, relation, sql) %}
  {% if sluice._engine().transactions %}
    {% set fresh = sluice._new_stage(write, 'fresh') %}
    {% set insert = 'insert into ' ~ relation ~ ' select * from ' ~ fresh %}
    {{ return(sluice._create_stage_sql(fresh, sql) + sluice._delete_sql(relation) + [insert]) }}
  {% endif %}
  {{ return(sluice._replace_sql(relation, relation, sql)) }}
{% endmacro %}


{# Statements that append the rows of `sql`, which reads the same table. Microbatches may do that at once, and without
   transactions only appends that read nothing of their table never conflict. #}
{% macro _append_sql(write, relation, names, sql) %}
  {% set insert = 'insert into ' ~ relation ~ ' (' ~ names ~ ')\n' %}
  {% if write.batch_id and not sluice._engine().transactions %}
    {% set fresh = sluice._new_stage(write, 'fresh') %}
    {{ return(sluice._create_stage_sql(fresh, sql) + [insert ~ 'select * from ' ~ fresh]) }}
  {% endif %}
  {{ return([insert ~ sql]) }}
{% endmacro %}
