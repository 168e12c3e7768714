{# Rows go into the quarantine before dbt's write, so that none is ever in neither table. They come out after it. #}

{# Puts the withheld rows in. Returns what `_settle_quarantine` has left to do:
     statements   to run after the write
     release      whether held rows may have been written or replaced, and have to be looked for in the table
     relation     the quarantine, or none if the model has none
     columns, judgement    as given, to find the rows by #}
{% macro _hold_rows(write, rules, stage, judgement) %}
  {% set nothing = {'statements': [], 'release': false, 'relation': none, 'columns': stage.columns, 'judgement': judgement} %}
  {% set existing = stage.quarantine.relation %}
  {% set relation = sluice._companion(write.relation, 'quarantine').incorporate(type='view' if write.mode == 'view' else 'table') %}
  {% if not existing and not rules | selectattr('keeps') | list %}
    {{ return(nothing) }}
  {% endif %}
  {% do sluice._mention_removed_columns(write, stage) %}

  {% if write.mode == 'view' %}
    {% set rows = sluice._withheld_rows_sql(write, stage, judgement) %}
    {{ return(dict(nothing, relation=relation, statements=sluice._replace_sql(relation, existing, rows))) }}
  {% elif not existing or existing.type != 'table' %}
    {% do sluice._run_all(sluice._replace_sql(relation, existing, sluice._withheld_rows_sql(write, stage, judgement))) %}
    {{ return(dict(nothing, relation=relation)) }}
  {% elif write.mode == 'incremental' %}
    {% do sluice._add_rows(write, stage, judgement) %}
    {{ return(dict(nothing, relation=relation, release=write.replay or judgement.counts.related > 0)) }}
  {% endif %}
  {{ return(dict(nothing, relation=relation, statements=sluice._replace_rows(write, stage, judgement))) }}
{% endmacro %}


{# A rebuild offers all rows anew, so its withheld rows take the place of all that were held. If that has to wait for
   the write, they are added meanwhile. Returns the statements that wait. #}
{% macro _replace_rows(write, stage, judgement) %}
  {% set quarantine, rows = stage.quarantine, sluice._withheld_rows_sql(write, stage, judgement) %}
  {% if not sluice._has_exactly(quarantine.columns, stage.columns) %}
    {% set waiting = sluice._along_with_the_write(sluice._replace_sql(quarantine.relation, quarantine.relation, rows)) %}
  {% elif judgement.counts.related %}
    {% set waiting = sluice._along_with_the_write(sluice._refill_sql(quarantine.relation, rows)) %}
  {% else %}
    {% do sluice._add_rows(write, stage, judgement) %}
    {{ return([]) }}
  {% endif %}
  {% if waiting and judgement.counts.quarantined %}
    {% do sluice._add_rows(write, stage, judgement) %}
  {% endif %}
  {{ return(waiting) }}
{% endmacro %}


{% macro _has_exactly(held, columns) %}
  {% set kept = columns | rejectattr('excluded') | list %}
  {{ return(held | map(attribute='name') | list == kept | map(attribute='name') | list + sluice._own_column_names()
    and held[:kept | length] | map(attribute='type') | list == kept | map(attribute='type') | list) }}
{% endmacro %}


{# Gives the quarantine the model's present columns, and adds the withheld rows that it does not have yet. #}
{% macro _add_rows(write, stage, judgement) %}
  {% set quarantine = stage.quarantine %}
  {% if not sluice._is_in_shape(stage.columns, quarantine.columns) %}
    {% set reshaped = sluice._reshaped_sql(quarantine, stage.columns, judgement) %}
    {% do sluice._run_all(sluice._replace_sql(quarantine.relation, quarantine.relation, reshaped)) %}
  {% endif %}
  {% if not judgement.counts.quarantined %}
    {{ return(none) }}
  {% endif %}

  {% set shape = sluice._shape(stage.columns, quarantine.columns) %}
  {% set own = sluice._own_column_names() %}
  {% set names = (shape | map(attribute='quoted') | list + own) | join(', ') %}
  {% set rows = 'select ' ~ (sluice._in_shape(shape, 'offered_as') + own) | join(', ')
    ~ '\nfrom (\n' ~ sluice._withheld_rows_sql(write, stage, judgement) ~ '\n) as withheld' %}
  {% if judgement.counts.related %}
    {% set new = sluice._rows_beyond(rows, quarantine.relation, sluice._matching(write.strategy, stage, shape)) %}
    {% do sluice._append_rows(write, quarantine.relation, names, 'select ' ~ names ~ ' from (\n' ~ new ~ '\n) as new_rows') %}
  {% else %}
    {% do sluice._run('insert into ' ~ quarantine.relation ~ ' (' ~ names ~ ')\n' ~ rows) %}
  {% endif %}
{% endmacro %}


{# A query that counts the held rows that this write may concern, so that a write which concerns none is spared all
   further reading of the quarantine. `offered` has all the write's rows. It is none if there is no quarantine table. #}
{% macro _related_rows_sql(write, stage, offered) %}
  {% set quarantine = stage.quarantine %}
  {% if not quarantine.relation or quarantine.relation.type != 'table' or write.mode == 'view' %}
    {{ return(none) }}
  {% endif %}
  {% set filter = 'true' %}
  {% if write.mode == 'incremental' and sluice._is_in_shape(stage.columns, quarantine.columns) %}
    {% set shape = sluice._shape(stage.columns, quarantine.columns) %}
    {% set bucket = sluice._matching(write.strategy, stage, shape).bucket %}
    {% set in_shape = '(select ' ~ sluice._in_shape(shape, 'offered_as') | join(', ') ~ ' from ' ~ offered ~ ' as offered)' %}
    {% set filter = bucket ~ ' in (select ' ~ bucket ~ ' from ' ~ in_shape ~ ' as offered)' if shape else 'true' %}
  {% endif %}
  {{ return('select count(*) from ' ~ quarantine.relation ~ ' where ' ~ filter) }}
{% endmacro %}


{% macro _mention_removed_columns(write, stage) %}
  {% set removed = sluice._newly_excluded(stage.columns, stage.quarantine.columns) %}
  {% set caveat = sluice._after_removal(stage.quarantine.relation) if removed and stage.quarantine.relation.type == 'table' else none %}
  {% for column in removed if caveat %}
    {% do sluice._say(write.node.name, none, '`quarantine_exclude` removes ' ~ column.name ~ ' from the quarantine. ' ~ caveat) %}
  {% endfor %}
{% endmacro %}
