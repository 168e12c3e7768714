{# Step 4. The quarantine gets its rows, and dbt gets the statement that stores the others. #}

{# Puts the withheld rows into the quarantine, or has dbt's own round trip do so. Returns what is left to do:
     before, after   statements to send in front of dbt's write, and after it
     release         whether held rows may have been written or replaced, and have to be looked for in the table
     relation        the quarantine, or none if the model has none
     changed         whether the write has anything to do with it
     spared          for a snapshot, see `_spared_keys`
     judgement       as given, to find the rows by #}
{% macro _hold(write, rules, stage, judgement) %}
  {% set spared = sluice._spared_keys(write, rules, stage, judgement) if write.strategy.keeps_history else none %}
  {% do sluice._follow_decisions(write, stage) if stage.standing or stage.decisions %}
  {% set quarantine, any_held = stage.quarantine, judgement.counts.quarantined %}
  {% set holding = dict(before=[], after=[], relation=quarantine.relation, changed=false, spared=spared, judgement=judgement) %}
  {% set concerned = any_held or quarantine.related or judgement.amended or write.mode == 'view' %}
  {% set is_needed = (concerned or not quarantine.fits) and (any_held or sluice._has_a_quarantine(rules, stage)) %}
  {{ return(dict(holding, changed=true, **sluice._change_quarantine(write, stage, judgement)) if is_needed else holding) }}
{% endmacro %}


{# A release is worked out from the quarantine as it was, and logged before anything changes. #}
{% macro _change_quarantine(write, stage, judgement) %}
  {% set announcing = sluice._announcing_sql(write, stage, judgement) %}
  {% set plan = sluice._hold_rows(write, stage, judgement) %}
  {{ return(dict(plan, before=announcing + plan.before)) }}
{% endmacro %}


{# Clears the way for dbt's write, and returns the statement for it, with those of `holding` in front. #}
{% macro _write(write, stage, judgement, holding, call) %}
  {% do sluice._drop_spared_table(write.node) if sluice._recall('spared:' ~ write.node.unique_id) %}
  {% set storing = sluice._in_place_summary(judgement.counts) if stage.is_dbts else sluice._storing_sql(write, judgement, call) %}
  {{ return((holding.before + [storing]) | join('\n;\n')) }}
{% endmacro %}


{% macro _storing_sql(write, judgement, call) %}
  {% set statement = sluice._create_with_constraints(write.node, call, judgement.written, staged=true) if post_hooks
    else sluice._hand_on(call, judgement.written) %}
  {{ return(sluice._without_sql_header(statement)) }}
{% endmacro %}


{# dbt's relation holds the right rows already, so its main statement has only this to say. #}
{% macro _in_place_summary(counts) -%}
-- sluice ran this model's query into the relation that dbt asked for, and took out the withheld rows. dbt.log has the statements.
select {{ counts.input }} as offered, {{ counts.dropped }} as withheld
{%- endmacro %}
