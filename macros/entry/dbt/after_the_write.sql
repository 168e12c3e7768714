{# dbt has written the model. A write that passed the gate is settled, and one that went round it is an error. #}
{% macro _after_the_write() %}
  {% set ticket = sluice._own_ticket() %}
  {% if not ticket %}
    {% do sluice._refuse([sluice._went_round_the_gate(model)] if sluice._plan(graph.nodes[model.unique_id]).insists else []) %}
  {% elif ticket.phase == 'writing' %}
    {% set tested = ticket.verdicts | selectattr('rule.test.id', 'in', selected_resources) | rejectattr('rule.shadow') | list %}
    {% do sluice._settle_for_tests(ticket, tested) if tested and not sluice._switch('sluice_rescan') else sluice._settle(ticket, none) %}
  {% endif %}
{% endmacro %}


{% macro _went_round_the_gate(node) %}
  {{ return(sluice._problem(node.name, none, 'it has rules, but its write went round the gate, so none was enforced. A macro or a '
    ~ "materialization of the project or of a package has replaced dbt's. It must pass the model's SQL unchanged to the "
    ~ 'dispatched create_table_as or create_view_as.')) }}
{% endmacro %}


{# `tested` has the verdicts on the rules whose tests will run in this invocation. #}
{% macro _settle_for_tests(ticket, tested) %}
  {% set rules = tested | map(attribute='rule') | list %}
  {% set survey = sluice._wanted_survey(ticket.write, rules, ticket.to_settle.stage) if ticket.write.mode == 'incremental' else none %}
  {% set row = sluice._settle(ticket, survey.sql if survey else none) %}
  {% do sluice._note_known_results(ticket, tested, sluice._surveyed(survey, row) if survey else {}) %}
{% endmacro %}
