{# Without transactions, a run can die between its write and the quarantine's. Its table of judged rows is then still
   there, and has all that is needed to finish the job. #}

{# What that table says of the write that it is for, as SQL. #}
{% macro _stage_label(write) %}
  {{ return(sluice._literal(tojson({'mode': write.mode, 'stamp': write.stamp, 'invocation': write.invocation, 'replay': write.replay}))) }}
{% endmacro %}


{# For a model's first write in a run. Format 1 named its stages without a hash, so one of that name is sluice's only
   if it has the label. #}
{% macro _clear_dead_stages(write) %}
  {% set unhashed = sluice._own_companion(write.relation, 'sluice_stage') %}
  {% if unhashed and sluice._column_named(sluice._columns_of(unhashed), '_sluice__write') %}
    {% do sluice._finish_dead_write(write, unhashed) %}
    {% do sluice._run(sluice._drop_sql(unhashed)) %}
  {% endif %}
  {% do sluice._finish_and_drop(write, sluice._dead_stages(write)) %}
{% endmacro %}


{# `stages` are those of a write that died, by their purpose. #}
{% macro _finish_and_drop(write, stages) %}
  {% if 'stage' in stages %}
    {% do sluice._finish_dead_write(write, stages.stage) %}
  {% endif %}
  {% for relation in stages.values() %}
    {% do sluice._run(sluice._drop_sql(relation)) %}
  {% endfor %}
{% endmacro %}


{# Settles the quarantine as far as the table shows that the write of the rows in `judged` landed. #}
{% macro _finish_dead_write(write, judged) %}
  {% set quarantine = sluice._own_companion(write.relation, 'quarantine') %}
  {% if not (quarantine and quarantine.type == 'table' and sluice._existing(write.relation)) %}
    {{ return(none) }}
  {% endif %}
  {% set labels = sluice._fetch('select _sluice__write as label from ' ~ judged ~ ' limit 1') %}
  {% set staged, held, stored = sluice._describe([judged, quarantine, write.relation]) %}
  {% if not labels or not sluice._has_held_shape(held) %}
    {{ return(none) }}
  {% endif %}

  {% set dead = dict(write, **fromjson(labels[0].label)) %}
  {% set own = [] %}
  {% for column in staged if not column.id.startswith('_sluice__') %}
    {% do own.append(column) %}
  {% endfor %}
  {% set columns = sluice._column_roles(write.node, own).columns %}
  {% set rows = judged if '_sluice__held' in sluice._by_id(staged)
    else '(select *, ' ~ sluice._null_text() ~ ' as _sluice__held from ' ~ judged ~ ')' %}
  {% set passing = 'select ' ~ sluice._column_list(columns) ~ ', _sluice__held from ' ~ rows ~ ' as judged where _sluice__fate is null' %}
  {% set traced = sluice._traced_sql(columns, rows) if '_sluice__origin' in sluice._by_id(staged) else none %}
  {% set judgement = {'rows': rows, 'passing': passing, 'traced': traced} %}
  {% if dead.mode == 'incremental' and write.node.config.materialized in ['incremental', 'snapshot'] %}
    {% do sluice._run_all(sluice._release_sql(dead, columns, judgement, renew=false)) %}
  {% elif dead.mode != 'incremental' and sluice._table_is(passing, columns, write.relation, stored) %}
    {% set withheld = sluice._withheld_rows_sql(dead, {'columns': columns}, judgement) %}
    {% set rows = sluice._as_first_held_sql(withheld, columns, {'relation': quarantine, 'columns': held}) %}
    {% do sluice._run_all(sluice._replace_sql(quarantine, quarantine, rows)) %}
  {% endif %}
{% endmacro %}


{# Whether a table has exactly the rows of the query `passing`. #}
{% macro _table_is(passing, columns, table, table_columns) %}
  {% set fingerprint = sluice._fingerprint(columns | selectattr('id', 'in', sluice._by_id(table_columns)) | list) %}
  {% set stored = sluice._fingerprint(table_columns | selectattr('id', 'in', sluice._by_id(columns)) | list) %}
  {% set sql %}
    select 1 as differs
    from (
      select {{ fingerprint }} as fingerprint, 1 as side from ({{ passing }}) as passing
      union all
      select {{ stored }}, -1 from {{ table }}
    ) as both_sides
    group by fingerprint
    having sum(side) <> 0
    limit 1
  {% endset %}
  {{ return(not sluice._fetch(sql)) }}
{% endmacro %}
