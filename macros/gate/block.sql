{# Stores the evidence where it survives the error, and raises that. #}
{% macro _block(write, stage, judgement, verdicts, call) %}
  {% set blocking = verdicts | selectattr('status', 'equalto', 'error') | list %}
  {% set rows = sluice._withheld_rows_sql(write, stage, judgement, sluice._breaks_any(blocking | map(attribute='rule') | list)) %}
  {% set evidence = sluice._undo_all_but(call, rows) %}
  {% set blocked = sluice._store_blocked_rows(write, evidence.query) %}
  {% do sluice._run_for_good(sluice._log_write_sql(write, 'blocked', judgement.counts, verdicts) + sluice._drop_stages_sql(write)) %}
  {% do sluice._issue_ticket(write, 'blocked', judgement.counts, verdicts) %}
  {% do sluice._keep_spared_table(write.node) %}

  {% set lines = ['sluice blocked the write of ' ~ write.node.name ~ '.'] %}
  {% for verdict in blocking %}
    {% do lines.append('- rule ' ~ verdict.rule.name ~ ' (' ~ verdict.rule.condition ~ '): ' ~ sluice._why_it_blocks(verdict, judgement.counts)) %}
  {% endfor %}
  {% if blocking | rejectattr('rule.kind', 'equalto', 'table') | list %}
    {% do lines.append(sluice._where_the_rows_are(write, blocked, evidence.limit, blocking | map(attribute='failed') | sum)) %}
  {% endif %}
  {% do lines.append(sluice._fate_of_the_table(write)) %}
  {% do exceptions.raise_compiler_error(lines | join('\n')) %}
{% endmacro %}


{% macro _why_it_blocks(verdict, counts) %}
  {% if verdict.message %}
    {{ return(verdict.message) }}
  {% endif %}
  {% set rule = verdict.rule %}
  {% set counts_rows = rule.kind != 'table' and not rule.test.fail_calc %}
  {% set found = verdict.failed ~ ' of ' ~ counts.input ~ ' rows break it' if counts_rows else verdict.failures ~ ' failures' %}
  {{ return(found ~ ', and it blocks at ' ~ rule.blocks_if.text ~ '.') }}
{% endmacro %}


{% macro _where_the_rows_are(write, blocked, limit, failed) %}
  {% if not blocked %}
    {{ return('The rows were not stored, because ' ~ sluice._companion(write.relation, 'blocked') ~ " is not sluice's table.") }}
  {% elif limit and failed > limit %}
    {{ return('At most ' ~ '{:,}'.format(limit) ~ ' of the rows are in ' ~ blocked ~ '.') }}
  {% endif %}
  {{ return('The rows are in ' ~ blocked ~ '.') }}
{% endmacro %}


{# What readers of the model find now. #}
{% macro _fate_of_the_table(write) %}
  {% set before = sluice._recall('before').get(write.node.unique_id) %}
  {% if before and not sluice._still_exists(write.relation) %}
    {{ return('The old ' ~ write.relation ~ ' had already been dropped in this run, so it is missing until a write succeeds.') }}
  {% elif before and before.type == 'view' %}
    {{ return(write.relation ~ ' keeps its old definition. It is a view, so it shows what the tables under it have now, '
      ~ 'which may include these rows.') }}
  {% endif %}
  {{ return('Nothing was written to ' ~ write.relation ~ '.') }}
{% endmacro %}
