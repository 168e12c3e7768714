{# Rows go into the quarantine before dbt's write, so that none is ever in neither table. They come out after it. #}

{# Puts the withheld rows in, or has dbt's own round trip do so. Returns what is left to do:
     before, after   statements to send in front of dbt's write, and after it
     release         whether held rows may have been written or replaced, and have to be looked for in the table
     relation        the quarantine, or none if the model has none
     columns, judgement    as given, to find the rows by #}
{% macro _hold_rows(write, rules, stage, judgement) %}
  {% set holding = {'before': [], 'after': [], 'release': false, 'relation': none, 'columns': stage.columns, 'judgement': judgement} %}
  {% if stage.decisions %}
    {% do sluice._follow_decisions(write, stage) %}
  {% endif %}
  {% if not sluice._has_a_quarantine(rules, stage) %}
    {{ return(holding) }}
  {% endif %}
  {% if stage.columns | selectattr('excluded') | list %}
    {% do sluice._mention_removed_columns(write, stage) %}
  {% endif %}
  {% set relation = sluice._companion(write.relation, 'quarantine').incorporate(type='view' if write.mode == 'view' else 'table') %}
  {% set holding = dict(holding, relation=relation, **sluice._holding_plan(write, stage, judgement, relation)) %}
  {{ return(dict(holding, before=sluice._ahead_of_the_write(holding.before))) }}
{% endmacro %}


{% macro _has_a_quarantine(rules, stage) %}
  {{ return(stage.quarantine.relation or rules | selectattr('keeps') | list) }}
{% endmacro %}


{# Discarded rows leave the quarantine in `discard`, but a write that ran meanwhile may have held them again. The
   decisions follow `quarantine_exclude` and the grants as the quarantine does. #}
{% macro _follow_decisions(write, stage) %}
  {% if write.mode == 'incremental' and stage.standing and stage.standing.discards and sluice._has_held_rows(stage) %}
    {% do sluice._remove_discarded(write, stage.standing, stage.quarantine) %}
  {% endif %}
  {% do sluice._run_all(sluice._fitting_sql(stage.decisions, sluice._without_excluded(write.node, stage.decisions.columns))) %}
  {% do sluice._grant_copy(write, stage.decisions.relation) %}
{% endmacro %}


{# Whether the quarantine is a table that may have rows from earlier writes. #}
{% macro _has_held_rows(stage) %}
  {{ return(stage.quarantine.relation and stage.quarantine.relation.type == 'table') }}
{% endmacro %}


{# Those of `before`, `after` and `release` that this write needs. #}
{% macro _holding_plan(write, stage, judgement, relation) %}
  {% set existing = stage.quarantine.relation %}
  {% if write.mode == 'view' or not sluice._has_held_rows(stage) %}
    {% set anew = sluice._replace_sql(relation, existing, sluice._withheld_rows_sql(write, stage, judgement)) %}
    {{ return({'after': anew} if write.mode == 'view' else {'before': anew}) }}
  {% elif write.mode == 'incremental' %}
    {% set release = write.replay or judgement.traced or judgement.counts.related > 0 %}
    {% set added = stage.shape | selectattr('held_as', 'none') | list %}
    {% set noting = sluice._log_new_columns_sql(write, added) if added else [] %}
    {{ return({'before': sluice._adding_sql(write, stage, judgement), 'after': noting, 'release': release}) }}
  {% endif %}
  {{ return(sluice._rebuilding_plan(write, stage, judgement)) }}
{% endmacro %}


{# A rebuild offers all rows anew, so its withheld rows take the place of all that were held. If that has to wait for
   the write, they are added meanwhile. #}
{% macro _rebuilding_plan(write, stage, judgement) %}
  {% set quarantine = stage.quarantine %}
  {% set same_columns = sluice._has_exactly(quarantine.columns, stage.columns) %}
  {% if same_columns and not judgement.counts.related %}
    {{ return({'before': sluice._adding_sql(write, stage, judgement) if judgement.counts.quarantined else []}) }}
  {% endif %}
  {% set withheld = sluice._withheld_rows_sql(write, stage, judgement) %}
  {% set rows = sluice._as_first_held_sql(withheld, stage.columns, quarantine) if judgement.counts.quarantined else withheld %}
  {% set replacing = sluice._refill_sql(write, quarantine.relation, rows) if same_columns
    else sluice._replace_sql(quarantine.relation, quarantine.relation, rows) %}
  {% set plan = sluice._along_with_the_write(replacing) %}
  {% if plan.after and judgement.counts.quarantined %}
    {{ return(dict(plan, before=sluice._adding_sql(write, stage, judgement))) }}
  {% endif %}
  {{ return(plan) }}
{% endmacro %}


{% macro _has_exactly(held, columns) %}
  {% set kept = columns | rejectattr('excluded') | list %}
  {{ return(held[:kept | length] | map(attribute='name') | list == kept | map(attribute='name') | list
    and held[kept | length:] | map(attribute='id') | list == sluice._own_column_names()
    and held[:kept | length] | map(attribute='type') | list == kept | map(attribute='type') | list) }}
{% endmacro %}


{# Statements that give the quarantine the model's present columns, and add the withheld rows that it does not have yet. #}
{% macro _adding_sql(write, stage, judgement) %}
  {% set quarantine, statements = stage.quarantine, [] %}
  {% if not sluice._is_in_shape(stage) %}
    {% set reshaped = sluice._reshaped_sql(stage, judgement) %}
    {% do statements.extend(sluice._replace_sql(quarantine.relation, quarantine.relation, reshaped)) %}
  {% endif %}
  {% if judgement.counts.quarantined %}
    {% do statements.extend(sluice._new_rows_sql(write, stage, judgement)) %}
  {% endif %}
  {{ return(statements) }}
{% endmacro %}


{% macro _new_rows_sql(write, stage, judgement) %}
  {% set quarantine, shape = stage.quarantine, stage.shape %}
  {% set own = sluice._own_column_names() %}
  {% set names = (shape | map(attribute='quoted') | list + own) | join(', ') %}
  {% set rows = 'select ' ~ (sluice._in_shape(shape, 'offered_as') + own) | join(', ')
    ~ '\nfrom (\n' ~ sluice._withheld_rows_sql(write, stage, judgement) ~ '\n) as withheld' %}
  {% if not judgement.counts.related %}
    {{ return(['insert into ' ~ quarantine.relation ~ ' (' ~ names ~ ')\n' ~ rows]) }}
  {% endif %}
  {% set new = sluice._rows_beyond(rows, quarantine.relation, sluice._matching(write.strategy, stage, shape)) %}
  {{ return(sluice._append_sql(write, quarantine.relation, names, 'select ' ~ names ~ ' from (\n' ~ new ~ '\n) as new_rows')) }}
{% endmacro %}


{% macro _mention_removed_columns(write, stage) %}
  {% set removed = sluice._newly_excluded(stage.columns, stage.quarantine.columns) %}
  {% set caveat = sluice._after_removal(stage.quarantine.relation) if removed and stage.quarantine.relation.type == 'table' else none %}
  {% for column in removed if caveat %}
    {% do sluice._say(write.node.name, none, '`quarantine_exclude` removes ' ~ column.name ~ ' from the quarantine. ' ~ caveat) %}
  {% endfor %}
{% endmacro %}
