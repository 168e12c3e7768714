{# Judges the rows that a table has now by the rules of one test. Returns the `counts` and the `verdicts`.
   Unless something has to be counted among all rows, it reads only those that break a rule, which engines find faster.
   The `standing` decisions, if given, excuse the rows that they waive. #}
{% macro _judge_table(declared, node, relation, standing=none) %}
  {% set write = {'node': node, 'relation': relation, 'batch_id': none, 'mode': 'scan', 'strategy': sluice._no_strategy()} %}
  {% if not declared | rejectattr('kind', 'equalto', 'table') | list %}
    {{ return({'counts': {}, 'verdicts': sluice._verdicts(write, declared, {}, relation)}) }}
  {% endif %}
  {% set stored = sluice._stored_source(declared, node, relation, standing) %}
  {% set rules = stored.rules %}
  {% set test = rules[0].test %}
  {% set columns = sluice._query_columns('select * from ' ~ relation) if test.fail_calc else [] %}
  {% set needs_all = test.fail_calc or test.warn_if.percent or test.error_if.percent or rules | selectattr('waived') | list %}
  {% set source = dict(stored.source, only_broken=not needs_all) %}
  {% set judged = '(\n' ~ sluice._judged_sql(write, rules, source) ~ '\n)' %}
  {% set wanted = sluice._wanted_counts(rules, columns, source.name, judged, none) %}
  {% set counts = sluice._counts(wanted, sluice._fetch_after(stored.setup, wanted.sql)[0]) %}
  {{ return({'counts': counts, 'verdicts': sluice._verdicts(write, rules, counts, relation)}) }}
{% endmacro %}


{# A table's rows as a `source`, the `rules` to judge them by, and the `setup` statements that have to come first. #}
{% macro _stored_source(declared, node, relation, standing) %}
  {% set name = sluice._name_for_rows(node, sluice._sql_of(declared)) %}
  {% set rules = sluice._with_waivers(declared, standing) %}
  {% if not rules | selectattr('waived') | list %}
    {{ return({'source': sluice._source('(select * from ' ~ relation ~ ')', name), 'rules': rules, 'setup': []}) }}
  {% endif %}
  {% set columns = sluice._columns_of(sluice._readable_relation(node)) %}
  {% set incremental = node.config.materialized == 'incremental' %}
  {% set written = sluice._written_columns(sluice._strategy(node), columns, columns) if incremental else columns %}
  {% set rows = sluice._with_waiver_flags(standing, relation, written) %}
  {{ return({'source': sluice._source(rows, name), 'rules': rules, 'setup': sluice._try_cast_setup()}) }}
{% endmacro %}
