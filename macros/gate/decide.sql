{# Step 3. Gives each rule its verdict, and blocks the write if one is an error. #}
{% macro _decide(write, rules, stage, judgement, call) %}
  {% set counts = judgement.counts %}
  {% do sluice._issue_ticket(write, 'judging', counts) %}
  {% if rules | selectattr('kind', 'equalto', 'table') | list %}
    {% set verdicts = sluice._verdicts_on_passing_rows(write, rules, stage, judgement) %}
  {% else %}
    {% set verdicts = sluice._verdicts(write, rules, counts, none) %}
  {% endif %}

  {% if verdicts | rejectattr('rule.shadow') | selectattr('status', 'equalto', 'error') | list %}
    {% do sluice._block(write, stage, judgement, verdicts, call) %}
  {% endif %}
  {% if counts.dropped > counts.discarded and counts.dropped == counts.input %}
    {% do sluice._warn_that_none_passed(write, counts, verdicts) %}
  {% endif %}
  {% if counts.dropped and write.mode == 'incremental' and write.strategy.replaces_range %}
    {% do exceptions.warn('sluice: ' ~ sluice._problem(write.node.name, none, 'the strategy ' ~ write.strategy.name
      ~ ' replaces a whole range or partition, so any earlier version of the ' ~ counts.dropped ~ ' withheld rows goes too.')) %}
  {% endif %}
  {{ return(verdicts) }}
{% endmacro %}


{# A test that judges the rows together may look its model up in dbt's cache. #}
{% macro _verdicts_on_passing_rows(write, rules, stage, judgement) %}
  {% set reads_unpublished = stage.published != stage.columns
    and rules | selectattr('kind', 'equalto', 'table') | selectattr('gate_only') | list %}
  {% set passing = sluice._stage_by_name(write, stage, judgement.passing if reads_unpublished else judgement.written) %}
  {% do sluice._note_made(passing) %}
  {% set verdicts = sluice._verdicts(write, rules, judgement.counts, passing) %}
  {% do adapter.cache_dropped(passing) %}
  {{ return(verdicts) }}
{% endmacro %}
