{# What can be wrong with the way that one test is declared. Each problem is a sentence or two, with the fix. #}

{% macro _fail_but_warn() %}
  {{ return('`fail` blocks the write, but `severity: warn` never does. Remove the severity, or use `on_violation: warn`.') }}
{% endmacro %}


{# What is wrong with a test as a rule of this node. #}
{% macro _rule_problems(test, node) %}
  {% if test.action not in sluice._actions() %}
    {{ return(test.problems) }}
  {% endif %}
  {% set problems = test.problems + (sluice._parent_problems(test, node) if test.parents else []) %}
  {% if node.resource_type == 'snapshot' %}
    {% do problems.extend(sluice._snapshot_rule_problems(test, node)) %}
  {% endif %}
  {% if test.from_contract and not sluice._has_contract(node) %}
    {% do problems.append('`contract_on_violation` needs a contract. Set `contract: {enforced: true}`, or declare a test.') %}
  {% elif test.from_contract and test.action == 'warn' %}
    {% do problems.append('`warn` writes the row, which the contract then refuses. Use drop, quarantine or fail.') %}
  {% endif %}
  {{ return(problems) }}
{% endmacro %}


{% macro _argument_problems(type, arguments, entry) %}
  {% set unknown = arguments | reject('in', entry.required + entry.optional | list) | list %}
  {% set given = arguments.items() | rejectattr(1, 'none') | map('first') | list %}
  {% set missing = entry.required | reject('in', given) | list %}
  {{ return(sluice._wrong_arguments(type, entry, unknown, missing) if unknown or missing else []) }}
{% endmacro %}


{# A test's `ref` makes the test wait for that node, but not the model, whose gate would read it stale. #}
{% macro _parent_problems(test, node) %}
  {% set problems = [] %}
  {% set is_filter = node.config.materialized == 'view' and test.action in ['drop', 'quarantine'] and not test.reads_rule_table %}
  {% for id in test.parents if id in graph.nodes %}
    {% set parent = graph.nodes[id] %}
    {% if parent.config.materialized == 'ephemeral' %}
      {% do problems.append('it reads ' ~ parent.name ~ ', which is ephemeral, so the gate has nothing to read. Make that a view.') %}
    {% elif not sluice._is_upstream(id, node) %}
      {% set version = ', v=' ~ tojson(parent.version) if parent.get('version') else '' %}
      {% set fix = 'It is built from this model, so the model cannot wait for it.' if sluice._is_upstream(node.unique_id, parent)
        else "Add this line to the model's SQL: -- depends_on: {{ ref('" ~ parent.name ~ "'" ~ version ~ ') }}' %}
      {% do problems.append('it reads ' ~ parent.name ~ ', which the model does not wait for, and stale rows there would withhold '
        ~ 'good rows here. ' ~ fix) %}
    {% elif is_filter and sluice._would_tie(node, parent) %}
      {% do problems.append('it would make the view read ' ~ parent.name ~ ', and this engine would then drop the view whenever '
        ~ parent.name ~ ' is built. Make the model a table, or use `warn` or `fail`.') %}
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{% macro _threshold_problems(test) %}
  {% set problems = [] %}
  {% for name in ['warn_if', 'error_if'] %}
    {% set threshold = test[name] %}
    {% set is_sql = modules.re.match('(?i)^([<>=%]|!=|between\\b|in\\b|not\\b|is\\b)', threshold.text) %}
    {% if not threshold.operator and (threshold.percent or (test.action and not is_sql)) %}
      {% do problems.append('`' ~ name ~ '` is ' ~ tojson(threshold.text) ~ '. Write a comparison, such as ">10" or ">= 0.3%".') %}
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# What is wrong with a test as a rule of any node. #}
{% macro _action_problems(test) %}
  {% set picks_rows = test.meta.get('keep_first_by') is not none or test.meta.get('keep_one_copy') %}
  {{ return([sluice._unknown_action(test.meta.on_violation)] if test.action not in sluice._actions() else test.argument_problems
    + ([sluice._fail_but_warn()] if test.action == 'fail' and test.severity == 'warn' else [])
    + ([sluice._cannot_withhold(test)] if test.kind == 'table' and test.action in ['drop', 'quarantine'] else [])
    + (sluice._picking_problems(test) if picks_rows else [])) }}
{% endmacro %}


{% macro _cannot_withhold(test) %}
  {% set teach = ' If the test does judge one row at a time, teach it to sluice with a macro named sluice_violation__' %}
  {{ return('`' ~ test.action ~ '` withholds single rows, but sluice can only run ' ~ test.type ~ ' on all the rows together'
    ~ (', because the macro ' ~ test.replaced_by ~ ' has changed what it means' if test.replaced_by else '')
    ~ '. Use `warn` or `fail`, or `none` to opt out.' ~ ('' if test.entry else teach ~ test.type.split('.')[1] ~ '.')) }}
{% endmacro %}


{% macro _picking_problems(test) %}
  {% set problems, order = [], test.meta.get('keep_first_by') %}
  {% if order is not none and test.kind != 'duplicates' %}
    {% do problems.append('`keep_first_by` picks one row of a duplicate group, and ' ~ test.type ~ ' finds no duplicates. Remove it.') %}
  {% elif order is not none and not sluice._as_list(order) %}
    {% do problems.append('`keep_first_by` is empty. Give an ordering, such as "updated_at desc".') %}
  {% endif %}
  {% if test.meta.get('keep_one_copy') and test.kind != 'duplicates' and not test.defaulted %}
    {% do problems.append('`keep_one_copy` keeps one of several equal rows, and ' ~ test.type ~ ' finds no duplicates. Remove it.') %}
  {% endif %}
  {{ return(problems) }}
{% endmacro %}


{% macro _wrong_arguments(type, entry, unknown, missing) %}
  {% set problems = [] %}
  {% for name in unknown %}
    {% do problems.append('sluice does not know the argument `' ~ name ~ '` of ' ~ type ~ ', and will not ignore it. '
      ~ 'The arguments are ' ~ (entry.required + entry.optional | list) | join(', ') ~ '.') %}
  {% endfor %}
  {% for name in missing %}
    {% do problems.append(type ~ ' needs the argument `' ~ name ~ '`. Add it under `arguments`.') %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# Whether a filter that reads `parent` would give a view a new reason to be dropped. #}
{% macro _would_tie(view, parent) %}
  {{ return(sluice._views_go_with_their_tables() and not sluice._reads(view, parent.unique_id, through=['view', 'ephemeral'])) }}
{% endmacro %}
