{# Stores the evidence where it survives the error, and raises that. #}
{% macro _block(write, stage, judgement, verdicts, call) %}
  {% set blocking = verdicts | rejectattr('rule.shadow') | selectattr('status', 'equalto', 'error') | list %}
  {% set rules = blocking | map(attribute='rule') | list %}
  {% set evidence = sluice._undo_all_but(call, sluice._withheld_rows_sql(write, stage, judgement, sluice._breaks_any(rules))) %}
  {% set blocked = sluice._store_rows_of_the_write(write, 'blocked', evidence.query) %}
  {% do sluice._run_for_good(sluice._log_write_sql(write, 'blocked', judgement.counts, verdicts) + sluice._drop_stages_sql(write)) %}
  {% do sluice._issue_ticket(write, 'blocked', judgement.counts, verdicts) %}
  {% do sluice._keep_spared_table(write.node) %}

  {% set lines = ['sluice blocked the write of ' ~ write.node.name ~ '.'] %}
  {% for verdict in blocking %}
    {% do lines.append('- rule ' ~ verdict.rule.name ~ ' (' ~ verdict.rule.condition ~ '): ' ~ sluice._why_it_blocks(verdict)) %}
    {% do lines.extend(['  ' ~ verdict.rule.test.message] if verdict.rule.test.message else []) %}
  {% endfor %}
  {% do lines.append('The model is behind, so this write read all its rows again, earlier bad ones too.') if write.behind %}
  {% do lines.append(sluice._fate_of_the_table(write)) %}
  {% if rules | rejectattr('kind', 'equalto', 'table') | list %}
    {% do lines.append(sluice._where_the_rows_are(write, blocked, evidence.limit, blocking | map(attribute='failed') | sum)) %}
  {% endif %}
  {% do lines.append(sluice._next_step(write.node, rules)) %}
  {% do sluice._fail(lines | join('\n')) %}
{% endmacro %}


{# The count against the threshold. #}
{% macro _why_it_blocks(verdict) %}
  {% if verdict.message %}
    {{ return(verdict.message) }}
  {% endif %}
  {% set rule, threshold = verdict.rule, verdict.rule.blocks_if %}
  {% set share = ' (' ~ (100 * verdict.failures / verdict.judged) | round(2) ~ '%)' if threshold.percent else '' %}
  {% set limit = 'the rule allows none' if threshold.default else 'it blocks at ' ~ threshold.text %}
  {% if rule.kind == 'table' or rule.test.fail_calc %}
    {{ return('its test counts ' ~ verdict.failures ~ share ~ ', and ' ~ limit ~ '.') }}
  {% endif %}
  {{ return(sluice._figure(verdict.failures) ~ ' of ' ~ sluice._amount(verdict.judged, 'row') ~ share
    ~ (' breaks' if verdict.failures == 1 else ' break') ~ ' it, and ' ~ limit ~ '.') }}
{% endmacro %}


{% macro _where_the_rows_are(write, blocked, limit, failed) %}
  {% if not blocked %}
    {{ return('The rows were not stored, because ' ~ sluice._companion(write.relation, 'blocked') ~ " is not sluice's table.") }}
  {% endif %}
  {% set which = 'At most ' ~ sluice._figure(limit) ~ ' of the rows are stored. To see them' if limit and failed > limit
    else 'To see the rows' %}
  {{ return(which ~ ': select * from ' ~ blocked) }}
{% endmacro %}


{# What readers of the model find now. #}
{% macro _fate_of_the_table(write) %}
  {% set before = sluice._recall('before:' ~ write.node.unique_id) or sluice._existing(write.relation) %}
  {% if before and not sluice._still_exists(write.relation) %}
    {{ return('The old ' ~ write.relation ~ ' had already been dropped in this run, so it is missing until a write succeeds.') }}
  {% elif before and before.type == 'view' %}
    {{ return(write.relation ~ ' keeps its old definition. It is a view, so it shows what the tables under it have now, '
      ~ 'which may include these rows.') }}
  {% elif write.batch_id %}
    {{ return('Nothing was written to ' ~ write.relation ~ ' for the batch ' ~ write.batch_id ~ '.') }}
  {% endif %}
  {% set state = ', which keeps the rows that it had.' if before else ', which does not exist yet.' %}
  {{ return('Nothing was written to ' ~ write.relation ~ state) }}
{% endmacro %}


{# A contract would refuse the bad rows anyway. #}
{% macro _next_step(node, rules) %}
  {% set lines = ['Next: correct the data upstream and build that, then run `dbt retry` or `dbt build --select ' ~ node.name ~ '+`.'] %}
  {% set obstacles = [] %}
  {% for rule in rules %}
    {% do obstacles.append(sluice._why_it_cannot_hold(rule, node)) %}
  {% endfor %}
  {% if not obstacles | select | list %}
    {% do lines.append('To write the good rows and hold the others, add: ' ~ sluice._override_flag(node, rules, 'quarantine')) %}
  {% endif %}
  {% if not rules | selectattr('test.from_contract') | list %}
    {% do lines.append('To write every row, bad ones too, add: ' ~ sluice._override_flag(node, rules, 'warn')) %}
  {% endif %}
  {{ return(lines | join('\n')) }}
{% endmacro %}


{# The var is written for a shell, so a quote in a name is escaped as JSON allows. #}
{% macro _override_flag(node, rules, action) %}
  {% set named = {} %}
  {% for rule in rules %}
    {% do named.update({node.name ~ '.' ~ rule.name: action}) %}
  {% endfor %}
  {{ return("--vars '" ~ tojson({'sluice_override': named}) | replace("'", '\\u0027') ~ "'") }}
{% endmacro %}
