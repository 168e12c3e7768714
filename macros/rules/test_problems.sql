{# What can be wrong with the way that one test is declared. Each problem is a sentence or two, with the fix. #}

{% macro _fail_but_warn() %}
  {{ return('`fail` blocks the write, but `severity: warn` never does. Remove the severity, or use `on_violation: warn`.') }}
{% endmacro %}


{% macro _rule_problems(test, node) %}
  {% if test.action not in sluice._actions() %}
    {{ return([sluice._unknown_action(test.meta.on_violation)]) }}
  {% endif %}
  {% set how = sluice._how_judged(test) %}
  {% set problems = sluice._argument_problems(test, how.entry) + (sluice._parent_problems(test, node) if test.parents else []) %}
  {% if test.action == 'fail' and test.severity == 'warn' %}
    {% do problems.append(sluice._fail_but_warn()) %}
  {% endif %}
  {% if how.kind == 'table' and test.action in ['drop', 'quarantine'] %}
    {% do problems.append('`' ~ test.action ~ '` withholds single rows, but sluice can only run ' ~ test.type
      ~ ' on all the rows together. Use `warn` or `fail`, or `none` to opt out.' ~ ('' if how.entry else ' If the test does judge one '
      ~ 'row at a time, teach it to sluice with a macro named sluice_violation__' ~ test.type.split('.')[1] ~ '.')) %}
  {% endif %}
  {% set order = test.meta.get('keep_first_by') %}
  {% if order is not none and how.kind != 'duplicates' %}
    {% do problems.append('`keep_first_by` picks one row of a duplicate group, and ' ~ test.type ~ ' finds no duplicates. Remove it.') %}
  {% elif order is not none and not sluice._as_list(order) %}
    {% do problems.append('`keep_first_by` is empty. Give an ordering, such as "updated_at desc".') %}
  {% endif %}
  {% if test.meta.get('keep_one_copy') and how.kind != 'duplicates' and not test.defaulted %}
    {% do problems.append('`keep_one_copy` keeps one of several equal rows, and ' ~ test.type ~ ' finds no duplicates. Remove it.') %}
  {% endif %}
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


{% macro _argument_problems(test, entry) %}
  {% if not entry %}
    {{ return([]) }}
  {% endif %}
  {% set allowed = entry.required + entry.optional | list %}
  {% set problems = [] %}
  {% for name in test.arguments if name not in allowed %}
    {% do problems.append('sluice does not know the argument `' ~ name ~ '` of ' ~ test.type ~ ', and will not ignore it. '
      ~ 'The arguments are ' ~ allowed | join(', ') ~ '.') %}
  {% endfor %}
  {% for name in entry.required if test.arguments.get(name) is none %}
    {% do problems.append(test.type ~ ' needs the argument `' ~ name ~ '`. Add it under `arguments`.') %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{# A test's `ref` makes the test wait for that node, but not the model, whose gate would read it stale. #}
{% macro _parent_problems(test, node) %}
  {% set problems = [] %}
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
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{% macro _is_upstream(id, node) %}
  {% set search = namespace(level=[node.unique_id], seen={}) %}
  {% for _ in graph.nodes if search.level %}
    {% set parents = [] %}
    {% for child in search.level if child in graph.nodes %}
      {% for parent in graph.nodes[child].depends_on.get('nodes') or [] if parent not in search.seen %}
        {% do search.seen.update({parent: true}) %}
        {% do parents.append(parent) %}
      {% endfor %}
    {% endfor %}
    {% if id in parents %}
      {{ return(true) }}
    {% endif %}
    {% set search.level = parents %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{% macro _threshold_problems(test) %}
  {% set problems = [] %}
  {% for name in ['warn_if', 'error_if'] %}
    {% set threshold = test[name] %}
    {% set is_sql = modules.re.match('(?i)^([<>=]|!=|between\\b|in\\b|not\\b|is\\b)', threshold.text) %}
    {% if not threshold.operator and (threshold.percent or (test.action and not is_sql)) %}
      {% do problems.append('`' ~ name ~ '` is ' ~ tojson(threshold.text) ~ '. Write a comparison, such as ">10" or ">= 0.3%".') %}
    {% endif %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}
