{# Most often the gate found nothing, and any stored row that breaks the rule settles the result. The test's own query
   can then give that result, and the end of the run says what to do about such rows. #}

{% macro _is_a_plain_count(rules, node, at_the_gate) %}
  {% set test = rules[0].test %}
  {% set one_count = rules | length == 1 and test.kind != 'table' and not rules[0].keep_one_copy and node.resource_type == 'model' %}
  {{ return(test.any_row_counts and one_count and not at_the_gate | selectattr('failed') | list and not sluice._may_have_waivers(node)) }}
{% endmacro %}


{% macro _may_have_waivers(node) %}
  {% set known = sluice._recall('waivable:' ~ node.unique_id) %}
  {% if known is none %}
    {{ return(sluice._remember('waivable:' ~ node.unique_id, sluice._decisions_of(node, sluice._readable_relation(node)) is not none)) }}
  {% endif %}
  {{ return(known) }}
{% endmacro %}


{% macro _stored_count_sql(rule, node) -%}
{%- do sluice._remember('scanned:' ~ rule.test.id, {'node': node, 'rule': rule}) -%}
{%- set rows = '(select * from ' ~ sluice._tested_relation() ~ ')' -%}
{%- set source = {'rows': rows, 'name': sluice._name_for_rows(node, rule.sql), 'stored': true} -%}
select least(found, 2147483647) as failures, found > 0 as should_warn, {{ 'found > 0' if rule.blocks_if else 'false' }} as should_error
from (
{{ sluice._broken_rows_sql(none, rule, source, 'found') }}
) as _sluice_counted
{%- endmacro %}


{% macro _mention_scanned_rows(results) %}
  {% for result in results | selectattr('failures') %}
    {% set scanned = sluice._recall('scanned:' ~ result.id) %}
    {% do sluice._mention_stored_rows(scanned.node, {'rule': scanned.rule, 'failed': result.failures | int}, []) if scanned %}
  {% endfor %}
{% endmacro %}
