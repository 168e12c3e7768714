{# The constraints that a model should have. Each has its `name`, the `rule` that it comes from, its `condition`, a
   `column` if it is NOT NULL, and whether it was given to the hook as an `extra`. A model may have the hook more than
   once, as from its folder and from its own config, and each call wants what all of them ask for. #}
{% macro _wanted_constraints(node, extras=[], say=false) %}
  {% if sluice._override().every %}
    {{ return([]) }}
  {% endif %}
  {% set wanted = {} %}
  {% for test in sluice._tests_of(node)
    if test.type and sluice._boolean(test.meta.get('constraint', true), '`constraint` of ' ~ test.name) %}
    {% for constraint in sluice._constraints_from_test(test, node, say) %}
      {% do wanted.update({constraint.name: constraint}) %}
    {% endfor %}
  {% endfor %}

  {% set asked = [] + extras %}
  {% for arguments in sluice._constraint_hooks(node) if arguments != '()' %}
    {% do render('{% do sluice._note_extra_constraints' ~ arguments ~ ' %}') %}
    {% do asked.append(sluice._recall(sluice._own_key('extra'))) %}
  {% endfor %}
  {% for extra in asked %}
    {% for constraint in sluice._extra_constraints(node, extra, say) %}
      {% do wanted.update({constraint.name: constraint}) %}
    {% endfor %}
  {% endfor %}
  {{ return(wanted.values() | list) }}
{% endmacro %}


{% macro _constraints_from_test(test, node, say) %}
  {% set strict = test.severity == 'error' and not test.fail_calc
    and (test.error_if.default
      or (test.error_if.operator, test.error_if.digits) in [('>', 0), ('!=', 0)]
      or test.error_if.text | replace(' ', '') == '>=1') %}
  {% if test.shadow or test.kind != 'row' or not (strict or test.action) %}
    {{ return([]) }}
  {% endif %}
  {% set unreadable = sluice._parent_problems(test, node) %}
  {% set found = {'rules': [], 'problems': unreadable} if unreadable else sluice._rules_from([test], node) %}
  {% if found.problems and say %}
    {% do sluice._pass_over(node, test.name, found.problems | join(' ')) %}
  {% endif %}
  {% set constraints = [] %}
  {% for rule in found.rules | rejectattr('gate_only')
    if rule.action in ['drop', 'quarantine'] or (strict and rule.action in [none, 'fail']) %}
    {% set column = sluice._unqualified(rule.arguments.column_name, node) if test.type == 'dbt.not_null' and not rule.scope else none %}
    {% set condition = 'not (' ~ sluice._unqualified(rule.violation, node) ~ ')' %}
    {% do constraints.extend(sluice._constraint(node, rule.name, condition, column, false, say)) %}
  {% endfor %}
  {{ return(constraints) }}
{% endmacro %}


{# A test may put the model's name before a column, and a constraint may not. A struct column can have that name too. #}
{% macro _unqualified(sql, node) %}
  {% set name = sluice._name_for_rows(node, sql) %}
  {% if name == '_sluice_offered' %}
    {{ return(sql) }}
  {% endif %}
  {% set table = sluice._node_relation(node) %}
  {% set is_column = (sluice._building() or sluice._existing(table)) and sluice._column_named(sluice._columns_of(table), name) %}
  {{ return(sql if is_column else sluice._without_qualifiers(sql, [name.strip('"`') | lower])) }}
{% endmacro %}


{% macro _extra_constraints(node, extra, say) %}
  {% if extra.checks and extra.checks is not mapping %}
    {% do sluice._refuse([sluice._problem(node.name, none, '`checks` is ' ~ tojson(extra.checks) ~ '. Write it as {name: condition}.')]) %}
  {% endif %}
  {% set constraints = [] %}
  {% for column in sluice._as_list(extra.not_null) %}
    {% do constraints.extend(sluice._constraint(node, 'not_null_' ~ column | trim, '(' ~ column ~ ') is not null', column, true, say)) %}
  {% endfor %}
  {% for name, condition in (extra.checks or {}).items() %}
    {% set entry = sluice._entry(name, condition, false) %}
    {% do sluice._refuse([sluice._problem(node.name, name, entry.problem)] if entry.problem else []) %}
    {% do constraints.extend(sluice._constraint(node, name, 'not (' ~ entry.violation ~ ')', none, true, say)) %}
  {% endfor %}
  {{ return(constraints) }}
{% endmacro %}


{# A list of the one constraint, or an empty one if the condition cannot be a constraint. #}
{% macro _constraint(node, rule, written, column, extra, say) %}
  {% set condition = sluice._without_comments(written) %}
  {% set beyond = sluice._beyond_the_row(condition) %}
  {% if beyond %}
    {% do sluice._pass_over(node, rule, 'its condition uses ' ~ beyond) if say %}
    {{ return([]) }}
  {% endif %}
  {% set plain = column | trim if column and sluice._is_name(column | trim) else none %}
  {% set hash = sluice._not_null_hash(plain.strip('"`')) if plain else local_md5(condition)[:8] %}
  {% set stem = modules.re.sub('[^a-z0-9_]', '_', rule | string | lower) %}
  {% set name = sluice._fitted_name('sluice_' ~ stem, '_' ~ hash) %}
  {{ return([{'name': name, 'rule': rule, 'condition': condition, 'column': plain, 'extra': extra}]) }}
{% endmacro %}


{# NOT NULL has no name of its own. A CHECK goes with it, to mark it as sluice's, and this hash tells the column. #}
{% macro _not_null_hash(column_name) %}
  {{ return(local_md5('not null: ' ~ column_name | lower)[:8]) }}
{% endmacro %}


{% macro _pass_over(node, rule, reason) %}
  {% do log('sluice: ' ~ sluice._problem(node.name, rule, 'no constraint is made, because ' ~ reason.rstrip('.') ~ '.'), info=true) %}
{% endmacro %}


{# The arguments, as text, of each call of `apply_constraints` among a model's post-hooks. #}
{% macro _constraint_hooks(node) %}
  {% set calls = [] %}
  {# The graph of dbt 2.0 does not give a model's hooks, and the context gives them to the last microbatch only. #}
  {% set running = sluice._building() and model.unique_id == node.unique_id %}
  {% for hook in (node.config.get('post-hook') or []) | list + (post_hooks | list if running else []) %}
    {% do calls.extend(modules.re.findall('\\bapply_constraints(\\([\\s\\S]*?\\))\\s*-?[}%]\\}', hook.sql)) %}
  {% endfor %}
  {{ return(calls | unique | list) }}
{% endmacro %}


{% macro _note_extra_constraints(not_null=[], checks={}) %}
  {% do sluice._remember(sluice._own_key('extra'), {'not_null': not_null, 'checks': checks}) %}
{% endmacro %}
