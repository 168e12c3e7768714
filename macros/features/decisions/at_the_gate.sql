{# The stage's `decisions` and `standing`, from the table `decided` and its `columns`. In shadow a model builds as it does
   without sluice, so no decision applies. A write that `keeps_stored` rows need not spare copies of them. #}
{% macro _decisions_at_the_gate(write, rules, decided, columns) %}
  {% if not sluice._has_decisions_shape(columns) %}
    {{ return({}) }}
  {% endif %}
  {% set decisions, enforced = {'relation': decided, 'columns': columns}, rules | rejectattr('shadow') | list %}
  {% if write.mode == 'view' or not enforced %}
    {% set reason = 'it is a view' if enforced else 'its rules are in shadow' %}
    {% do sluice._say(write.node.name, none, 'the decisions in ' ~ decided.identifier ~ ' are not applied, because ' ~ reason ~ '.') %}
    {{ return({'decisions': decisions}) }}
  {% endif %}
  {% set standing = sluice._standing_decisions(write.node, decisions, enforced, sluice._new_stage(write, 'standing')) %}
  {% set only_adds = write.mode == 'incremental' and write.strategy.name == 'append' %}
  {{ return({'decisions': decisions, 'standing': dict(standing, keeps_stored=true) if standing and only_adds else standing}) }}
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
