{# One write of a model that has rules. dbt has asked, in `call`, for the statement that stores the model's query `sql`.
   It gets one that stores the rows that pass. Most writes are clean, and take the upper line only:

     stage → count → verdict → write → settle
               └─ something is broken, held or decided → judge the rows, hold, release

   dbt then runs the statement. Its next callback takes the ticket to the last step, `_settle`. #}
{% macro _gate(sql, call) %}
  {% set write = sluice._new_write(graph.nodes[model.unique_id]) %}
  {% do sluice._issue_ticket(write, 'judging') %}
  {% set declared = sluice._rules_of(write.node) %}

  {% set staged = sluice._stage(write, declared, sluice._without_final_semicolon(sql) if ';' in sql else sql, call) %}
  {% set count = sluice._count(write, declared, staged) %}
  {% set stage = staged if count.clean or write.mode == 'view' else sluice._for_a_closer_look(write, staged, count) %}
  {% set judgement = sluice._all_pass(stage, count) if count.clean else sluice._judge(write, stage, count, call) %}
  {% set verdicts = sluice._verdict(write, count.rules, stage, judgement, call) %}
  {% set stamped = sluice._with_release_stamps(write, stage, judgement) if stage.columns | selectattr('stamp') | list else judgement %}
  {% set holding = sluice._hold(write, count.rules, stage, judgement) %}
  {% set statement = sluice._snapshot_query(write, stamped, holding, call) if write.strategy.keeps_history
    else sluice._write(write, stage, stamped, holding, call) %}
  {% set zoned = dict(write, zone=sluice._session_zone()) if pre_hooks or config.get('sql_header') else write %}
  {% do sluice._issue_ticket(zoned, 'writing', judgement.counts, verdicts, {'holding': holding, 'stage': stage, 'held': count.held}) %}
  {{ return(statement) }}
{% endmacro %}
