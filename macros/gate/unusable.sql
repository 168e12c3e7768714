{# A rule that the engine cannot evaluate is named in the error, as far as the engine allows. #}

{# The rules, each with a `guarded` form of its violation, which names the rule if it throws, or with none. #}
{% macro _guarded(rules, node) %}
  {% if not sluice._or_if_it_throws('false', 'true') %}
    {{ return(rules) }}
  {% endif %}
  {% set guarded = [] %}
  {% for rule in rules %}
    {% set message = sluice._unusable_rule(node, rule) ~ ' It threw on a row.' %}
    {% set can_name_itself = rule.kind == 'row' and not rule.beyond %}
    {% do guarded.append(dict(rule, guarded=sluice._naming_itself(rule.violation, message)) if can_name_itself else rule) %}
  {% endfor %}
  {{ return(guarded) }}
{% endmacro %}


{# `_judged_sql`, in which a rule that throws names itself. A rule that the engine cannot plan is refused. #}
{% macro _checked_judged_sql(write, rules, source) %}
  {% set sql = sluice._judged_sql(write, sluice._guarded(rules, write.node), source) %}
  {% if not sluice._planning_errors([sql])[0] %}
    {{ return(sql) }}
  {% endif %}
  {% do sluice._refuse(sluice._planning_problems(write, rules, source)) %}
  {{ return(sluice._judged_sql(write, rules, source)) }}
{% endmacro %}


{% macro _planning_problems(write, rules, source) %}
  {% set probes = sluice._probes(write, rules, source) %}
  {% set queries = ['select * from ' ~ source.rows] + probes | map(attribute='sql') | list %}
  {% set errors = sluice._planning_errors(queries) %}
  {% set problems = [] %}
  {% for probe in probes %}
    {% if errors[loop.index] and not errors[0] %}
      {% do problems.append(probe.message ~ ' ' ~ errors[loop.index]) %}
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# Runs the statements `judging` and those that come `later`, and returns the one row of `query`. With no statements,
   the query does the judging. #}
{% macro _fetch_naming_rules(write, rules, source, query, judging=[], later=[]) %}
  {% set probes = sluice._probes(write, rules, dict(source, rows='_sluice__source')) if sluice._runs_probes() else [] %}
  {% do sluice._note_judging(write, rules, (judging or [query])[-1]) %}
  {% set rows = sluice._fetch_judging(judging, later, query, source.rows, probes) %}
  {% do sluice._note_judging(write, [], none) %}
  {{ return(rows[0]) }}
{% endmacro %}


{# A probe for each rule: see `dialects/shared/errors.sql`. #}
{% macro _probes(write, rules, source) %}
  {% set probes = [] %}
  {% for rule in rules if rule.kind != 'table' %}
    {% set alone = {'violation': rule.violation, 'joins': []} if rule.kind == 'row' else sluice._set_violation(write, rule, source, 0) %}
    {% set sql -%}
      select count(case when broken then 1 end)
      from (select {{ alone.violation }} as broken from {{ source.rows }} as {{ source.name }} {{ alone.joins | join(' ') }}) as probe
    {%- endset %}
    {% do probes.append({
      'message': sluice._unusable_rule(write.node, rule),
      'sql': sql,
      'rows': source.rows ~ ' as ' ~ source.name,
      'condition': rule.violation if rule.kind == 'row' and not rule.beyond else none,
    }) %}
  {% endfor %}
  {{ return(probes) }}
{% endmacro %}
