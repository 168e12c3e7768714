{# Reasons why a rule might judge otherwise than the ordinary test does. A person can accept that with `on_violation`, and
   a default must not. Each macro gives a sentence, or none. #}

{% macro _doubt_about_model(node) %}
  {% set changes_rows = '(?i)\\b(update|delete\\s+from|(merge|insert)\\s+into)\\s+\\{\\{-?\\s*this\\b' %}
  {% if node.resource_type == 'snapshot' %}
    {{ return("a test on a snapshot describes its history, and a rule would judge its query's rows.") }}
  {% elif sluice._is_native(node) %}
    {{ return('a new rule makes dbt declare a streaming table or a materialized view again.') }}
  {% elif modules.re.search(changes_rows, sluice._other_hooks(node, 'post') | join(' ')) %}
    {{ return("a post-hook changes the model's rows, and a rule would judge them before that.") }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{% macro _doubt_about_test(test, node) %}
  {% set kind = test.kind %}
  {% set declared = (test.arguments.values() | list + [test.where]) | join(' ') %}
  {% set own_table = 'ref\\([^)]*\\W' ~ node.name ~ '\\W|\\{\\{[^}]*\\bthis\\b' %}
  {% if kind != 'orphans' and modules.re.search(own_table, declared) %}
    {{ return("its arguments read the model's own table, which the gate finds as it was before the write.") }}
  {% elif test.where and context.get(project_name) and context[project_name]['get_where_subquery'] is defined %}
    {{ return("the project's own get_where_subquery may rewrite its `where`, and the gate would not.") }}
  {% endif %}
  {% for name in modules.re.findall('\\bvar\\(\\s*\\W(\\w+)\\W\\s*\\)', declared) %}
    {% if sluice._rendered_arguments(dict(test, arguments={'given': "{{ var('" ~ name ~ "', none) }}"}), node).given is none %}
      {{ return('it needs the var ' ~ name ~ ', which this run does not have.') }}
    {% endif %}
  {% endfor %}
  {% set on_the_whole = kind == 'table' and not test.measure %}
  {{ return(sluice._doubt_about_thresholds(test, kind) or (sluice._doubt_about_whole_table(test, node) if on_the_whole else none)) }}
{% endmacro %}


{% macro _doubt_about_thresholds(test, kind) %}
  {% set limit = test.error_if %}
  {% set tolerates_some = limit.operator and not limit.percent and not sluice._meets(limit, 1, 1) %}
  {% set counts_values = kind == 'duplicates' or test.type.endswith(('accepted_values', 'distinct_values_to_be_in_set')) %}
  {% if [test.warn_if, limit] | selectattr('operator', 'in', ['<', '<=', '=']) | list %}
    {{ return('its threshold asks for the rows that it finds, so they may not be bad ones.') }}
  {% elif tolerates_some and counts_values and test.severity == 'error' and not test.fail_calc %}
    {{ return("its `error_if` counts distinct values, and a rule's would count rows.") }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# A test on the whole table runs its own macro at the gate, in the model's context and on a stage of another name. dbt 2.0
   does not show a macro's text. #}
{% macro _doubt_about_whole_table(test, node) %}
  {% set package, name = test.type.split('.') %}
  {% if node.config.materialized == 'incremental' %}
    {{ return('it judges the whole table, and the gate of an incremental model sees one batch.') }}
  {% elif package in ['dbt_utils', 'dbt_expectations'] %}
    {{ return(none) }}
  {% elif package not in [project_name, node.package_name] %}
    {{ return('sluice does not know whether the tests of ' ~ package ~ ' can run before a write.') }}
  {% endif %}
  {% set code = context[package]['test_' ~ name].macro.macro_sql if dbt_version.startswith('1.') else none %}
  {% if not code or modules.re.search('\\b(ref|source)\\s*\\(|\\bmodel\\s*[.\\[]|\\b(this|graph)\\.|\\{\\{-?\\s*this\\b', code) %}
    {{ return('its macro may read more than the rows that it is given.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}
