{# Step 6. dbt's write is done, though not committed where there are transactions. Held rows that it made obsolete
   leave the quarantine, the write is logged, and the stages go. The ticket's `to_settle` has:
     holding    see `_hold_rows`
     in_place   whether the rows were in dbt's relation before dbt's own statement
     survey     see `_wanted_survey`
   Returns the survey's counts, or none. #}
{% macro _settle(ticket) %}
  {% set write, holding, survey = ticket.write, ticket.to_settle.holding, ticket.to_settle.survey %}
  {% set statements = sluice._settling_sql(write, holding)
    + sluice._clear_blocked_rows_sql(write)
    + sluice._log_write_sql(write, 'written', ticket.counts, ticket.verdicts)
    + sluice._drop_stages_sql(write, written=true) %}
  {% if survey %}
    {% set stored = sluice._counts(survey, sluice._fetch_after(statements, survey.sql)[0]) %}
  {% else %}
    {% do sluice._run_all(statements) %}
  {% endif %}
  {% for verdict in ticket.verdicts if verdict.get('recorded_in') %}
    {% do sluice._note_made(verdict.recorded_in) %}
  {% endfor %}
  {% if holding.relation %}
    {% do sluice._note_made(holding.relation) %}
    {% do sluice._grant_copy(write, holding.relation) %}
  {% endif %}
  {% do sluice._issue_ticket(write, 'written', ticket.counts, ticket.verdicts) %}
  {% do sluice._tell_of_write(write, ticket.counts, ticket.verdicts, ticket.to_settle.in_place) %}
  {{ return(stored if survey else none) }}
{% endmacro %}


{# Settles the writes of a model that failed, once the run is over. One that failed after its write, as in a post-hook,
   keeps that write or loses it along with its log rows. The log tells which. #}
{% macro _settle_failure(node, tickets, message) %}
  {% set logged = sluice._logged_batches(node) %}
  {% for ticket in tickets %}
    {% set write = ticket.write %}
    {% set rule = sluice._rule_to_blame(write, message) %}
    {% if rule %}
      {% do log('sluice: ' ~ sluice._unusable_rule(node, rule), info=true) %}
    {% endif %}
    {% if write.batch_id not in logged %}
      {% do sluice._run_all(sluice._log_write_sql(write, 'failed', ticket.counts, ticket.verdicts)) %}
    {% endif %}
    {% set judged = sluice._stages_of(write, lasting=true).get('stage') %}
    {% if judged and ticket.phase == 'writing' and write.batch_id not in logged %}
      {% do sluice._finish_dead_write(write, judged) %}
    {% endif %}
    {% do sluice._run_all(sluice._drop_stages_sql(write, lasting=true)) %}
  {% endfor %}
  {% do sluice._commit() %}
{% endmacro %}
