{# Rows go into the quarantine before dbt's write, so that none is ever in neither table. They come out after it. #}

{# Returns the `relation`, and those of `before`, `after` and `release` that the write needs: see `_hold`. #}
{% macro _hold_rows(write, stage, judgement) %}
  {% set relation = sluice._companion(write.relation, 'quarantine').incorporate(type='view' if write.mode == 'view' else 'table') %}
  {% set plan = sluice._holding_plan(write, stage, judgement, relation) %}
  {{ return(dict(plan, relation=relation, before=sluice._ahead_of_the_write(plan.before or []))) }}
{% endmacro %}


{% macro _has_a_quarantine(rules, stage) %}
  {{ return(stage.quarantine.relation or rules | selectattr('keeps') | list) }}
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
    {% set release = write.replay or stage.amends or stage.quarantine.related %}
    {% set added = sluice._shape_of_stage(stage) | selectattr('held_as', 'none') | list %}
    {% set noting = sluice._log_new_columns_sql(write, added) if added else [] %}
    {{ return({'before': sluice._adding_sql(write, stage, judgement), 'after': noting, 'release': release}) }}
  {% endif %}
  {{ return(sluice._rebuilding_plan(write, stage, judgement)) }}
{% endmacro %}


{# A rebuild offers all rows anew, so its withheld rows take the place of all that were held. If that has to wait for
   the write, they are added meanwhile. #}
{% macro _rebuilding_plan(write, stage, judgement) %}
  {% set quarantine = stage.quarantine %}
  {% if quarantine.fits and not quarantine.related %}
    {{ return({'before': sluice._adding_sql(write, stage, judgement) if judgement.counts.quarantined else []}) }}
  {% endif %}
  {% set withheld = sluice._withheld_rows_sql(write, stage, judgement) %}
  {% set rows = sluice._as_first_held_sql(withheld, stage.columns, quarantine) if judgement.counts.quarantined else withheld %}
  {% set replacing = sluice._refill_sql(write, quarantine.relation, rows) if quarantine.fits
    else sluice._replace_sql(quarantine.relation, quarantine.relation, rows) %}
  {% set plan = sluice._along_with_the_write(replacing) %}
  {% if plan.after and judgement.counts.quarantined %}
    {{ return(dict(plan, before=sluice._adding_sql(write, stage, judgement))) }}
  {% endif %}
  {{ return(plan) }}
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
  {% set quarantine, shape = stage.quarantine, sluice._shape_of_stage(stage) %}
  {% set own = sluice._own_column_names() %}
  {% set names = (shape | map(attribute='quoted') | list + own) | join(', ') %}
  {% set rows = 'select ' ~ (sluice._in_shape(shape, 'offered_as') + own) | join(', ')
    ~ '\nfrom (\n' ~ sluice._withheld_rows_sql(write, stage, judgement) ~ '\n) as _sluice_withheld' %}
  {% if not quarantine.related %}
    {{ return(['insert into ' ~ quarantine.relation ~ ' (' ~ names ~ ')\n' ~ rows]) }}
  {% endif %}
  {% set new = sluice._rows_beyond(rows, quarantine.relation, sluice._matching(write.strategy, stage, shape)) %}
  {{ return(sluice._append_sql(write, quarantine.relation, names, 'select ' ~ names ~ ' from (\n' ~ new ~ '\n) as _sluice_unheld')) }}
{% endmacro %}
