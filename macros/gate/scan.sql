{# Judges the rows that a table has now, as if they were offered. Returns the `counts` and the `verdicts`. #}
{% macro _judge_table(rules, node, relation) %}
  {% set write = {'node': node, 'relation': relation, 'batch_id': none, 'mode': 'scan', 'strategy': sluice._no_strategy()} %}
  {% if not rules | rejectattr('kind', 'equalto', 'table') | list %}
    {{ return({'counts': {}, 'verdicts': sluice._verdicts(write, rules, {}, relation)}) }}
  {% endif %}
  {% set query = 'select * from ' ~ relation %}
  {% set columns = sluice._query_columns(query) if rules | selectattr('test.fail_calc') | list else [] %}
  {% set judged = '(\n' ~ sluice._judged_sql(write, rules, sluice._source('(' ~ query ~ ')')) ~ '\n)' %}
  {% set wanted = sluice._wanted_counts(write, rules, columns, judged, judged) %}
  {% set counts = sluice._counts(wanted, sluice._fetch(wanted.sql)[0]) %}
  {{ return({'counts': counts, 'verdicts': sluice._verdicts(write, rules, counts, relation)}) }}
{% endmacro %}
