{# The constraints that a table should have. These macros take the table as a record:
     node, relation
     tests      those that are declared on it
     hooks      see `_constraint_hooks`
     exists     whether it can be described. One that is about to be created may have its `query`
     says       whether to say what is passed over #}
{% macro _constrained_table(node, relation, exists=true, says=false) %}
  {% set is_source = node.resource_type == 'source' %}
  {{ return({
    'node': node, 'relation': relation, 'exists': exists, 'says': says,
    'tests': sluice._tests_of_source(node) if is_source else sluice._tests_of(node),
    'hooks': (none if is_source else sluice._constraint_hooks(node)) or {'calls': 0, 'arguments': [], 'hidden': false},
  }) }}
{% endmacro %}


{% macro _tests_of_source(source) %}
  {% set call, tests = "source('" ~ source.source_name ~ "', '" ~ source.name ~ "')", [] %}
  {% for test in graph.nodes.values() if call in ((test.get('test_metadata') or {}).get('kwargs') or {}).get('model', '') %}
    {% do tests.append(sluice._test_of(test.unique_id)) %}
  {% endfor %}
  {{ return(tests | sort(attribute='name') | list) }}
{% endmacro %}


{# One record for each thing that is forbidden:
     rule, test   where it comes from. One that was given to the hook has no test
     stem         the start of its name
     condition    true for a good row, and never NULL
     column       if it only asks that this column is not NULL
     hash         the end of its name, by which it is known. For a column it is `marker` if sluice has set NOT NULL too
   A node may have the hook more than once, as from its folder and from its own config, and each call wants what all ask for.
   `given` has the arguments of the running one. #}
{% macro _wanted_constraints(table, given=[]) %}
  {% if sluice._override().every %}
    {{ return([]) }}
  {% endif %}
  {% set wanted, asked = [], [] + given %}
  {% for arguments in table.hooks.arguments %}
    {% do asked.append(sluice._hooks_arguments(arguments)) %}
  {% endfor %}
  {% for arguments in asked %}
    {% do wanted.extend(sluice._constraints_from_hook(table, arguments)) %}
  {% endfor %}
  {% for test in table.tests if test.type and sluice._boolean(test.meta.get('constraint', true), '`constraint` of ' ~ test.name) %}
    {% do wanted.extend(sluice._constraints_from_test(table, test)) %}
  {% endfor %}
  {{ return(wanted | unique(attribute='hash') | list) }}
{% endmacro %}


{% macro _constraints_from_test(table, test) %}
  {% set limit, node = test.error_if, table.node %}
  {% set strict = test.severity == 'error' and not test.fail_calc and limit.needs_failures and sluice._meets(limit, 1, 10 ** 12) %}
  {% if test.shadow or test.kind != 'row' or not (strict or test.action) %}
    {{ return([]) }}
  {% endif %}
  {% set unreadable = [] if node.resource_type == 'source' else sluice._parent_problems(test, node) %}
  {% set found = {'rules': [], 'problems': unreadable} if unreadable else sluice._rules_from([test], node) %}
  {% do sluice._pass_over(table, test.name, found.problems | join(' ')) if found.problems %}

  {% set constraints = [] %}
  {% for rule in found.rules | rejectattr('gate_only')
      if rule.action != 'warn' and (rule.declared in ['drop', 'quarantine'] or (strict and rule.declared != 'warn')) %}
    {% set column = sluice._unqualified(table, rule.arguments.column_name) if test.type == 'dbt.not_null' and not rule.scope else none %}
    {% do constraints.extend(sluice._constraint(table, rule.name, test, sluice._unqualified(table, rule.violation), column)) %}
  {% endfor %}
  {{ return(constraints) }}
{% endmacro %}


{# A test may put the model's name before a column, and a constraint may not. A struct column can have that name too. #}
{% macro _unqualified(table, sql) %}
  {% set name = sluice._name_for_rows(table.node, sql) %}
  {% if name == '_sluice_offered' or sluice._column_named(sluice._columns_to_constrain(table), name) %}
    {{ return(sql) }}
  {% endif %}
  {{ return(sluice._without_qualifiers(sql, [name.strip('"`') | lower])) }}
{% endmacro %}


{% macro _columns_to_constrain(table) %}
  {{ return(sluice._columns_of(table.relation) if table.exists else sluice._query_columns(table.query) if table.query else []) }}
{% endmacro %}


{% macro _constraints_from_hook(table, arguments) %}
  {% set name, checks, constraints = table.node.name, arguments.checks or {}, [] %}
  {% if checks is not mapping %}
    {% do sluice._refuse([sluice._problem(name, none, '`checks` is ' ~ tojson(checks) ~ '. Write it as {name: condition}.')]) %}
  {% endif %}
  {% for column in sluice._as_list(arguments.not_null) %}
    {% do constraints.extend(sluice._constraint(table, 'not_null_' ~ column | trim, none, '(' ~ column ~ ') is null', column)) %}
  {% endfor %}
  {% for rule, condition in checks.items() %}
    {% set entry = sluice._entry(rule, condition, false) %}
    {% do sluice._refuse([sluice._problem(name, rule, entry.problem)] if entry.problem else []) %}
    {% do constraints.extend(sluice._constraint(table, rule, none, entry.violation, none)) %}
  {% endfor %}
  {{ return(constraints) }}
{% endmacro %}


{# A list of the one constraint, or an empty one if the condition cannot be a constraint. #}
{% macro _constraint(table, rule, test, violation, column) %}
  {% set condition = sluice._without_comments('not (' ~ violation ~ ')') %}
  {% set unfit = sluice._beyond_the_row(condition) or sluice._names_a_moving_day(table, condition)
    or sluice._unfit_for_a_check(condition) %}
  {% if unfit %}
    {% do sluice._pass_over(table, rule, 'its condition uses ' ~ unfit) %}
    {{ return([]) }}
  {% endif %}
  {% set plain = column | trim if column and sluice._is_name(column | trim) else none %}
  {% set origin = 'source__' if table.node.resource_type == 'source' else '' if test else 'hook__' %}
  {{ return([{
    'rule': rule, 'test': test, 'condition': condition, 'column': plain,
    'stem': 'sluice_' ~ origin ~ modules.re.sub('[^a-z0-9_]', '_', rule | string | lower),
    'hash': local_md5('has a value: ' ~ plain.strip('"`') | lower if plain else condition)[:8],
    'marker': sluice._not_null_marker(plain.strip('"`')) if plain else none,
  }]) }}
{% endmacro %}


{# An engine reads 'now' or 'today' as a time when it makes the CHECK, and keeps that moment. Beside text it is only a word. #}
{% macro _names_a_moving_day(table, condition) %}
  {% if not modules.re.search("(?i)['$]\\s*(now|today|tomorrow|yesterday)[\\s\\d:.+-]*['$]", condition) %}
    {{ return(none) }}
  {% endif %}
  {% set code, families = sluice._code_of(condition), [] %}
  {% for column in sluice._columns_in(condition, sluice._columns_to_constrain(table)) %}
    {% do families.append(sluice._type_family(column.type)) %}
  {% endfor %}
  {% set only_text = families | unique | list == ['text'] and not modules.re.search('(?i)::|\\b(cast|date|time\\w*|to_\\w+)\\b', code) %}
  {{ return(none if only_text else 'the clock') }}
{% endmacro %}


{# NOT NULL has no name of its own. A CHECK goes with it, to mark it as sluice's, and this hash tells the column. #}
{% macro _not_null_marker(column_name) %}
  {{ return(local_md5('not null: ' ~ column_name | lower)[:8]) }}
{% endmacro %}


{% macro _pass_over(table, rule, reason) %}
  {% do sluice._say(table.node.name, rule, 'no constraint is made, because ' ~ reason.rstrip('.') ~ '.') if table.says %}
{% endmacro %}
