{# Reading and changing the constraints of a table. #}

{# A table's constraints: `checks` maps names to conditions, `not_null` lists columns, `keys` those of its primary key, and
   `obstacle` says why it can take no constraint. With `checks_only`, an engine may leave the lists empty to save a round trip. #}
{% macro _read_constraints(relation, checks_only) %}
  {% set found = {'checks': {}, 'not_null': [], 'keys': [], 'obstacle': sluice._unknown_adapter()} %}
  {{ return(found if found.obstacle else dict(found, **sluice[sluice._engine().read_constraints](relation, checks_only))) }}
{% endmacro %}


{# The statements for a `change` to the table of a node. It has the CHECKs to `add` and to `drop`, each a `name` and a `condition`,
   and the columns for `set_not_null` and `drop_not_null`. #}
{% macro _constraint_statements(node, relation, change) %}
  {% set own, clauses = sluice._engine().change_constraints, sluice._constraint_clauses(change) %}
  {% if own and clauses %}
    {{ return(sluice[own](node, relation, change)) }}
  {% endif %}
  {{ return(['alter table ' ~ relation ~ '\n  ' ~ clauses | join(',\n  ')] if clauses else []) }}
{% endmacro %}


{# The clauses of ALTER TABLE, in an order that a failure between any two does no harm to. What is new stands before what is old
   goes, and a NOT NULL is never without the CHECK that marks it as sluice's. #}
{% macro _constraint_clauses(change) %}
  {% set clauses = [] %}
  {% for check in change.add %}
    {% do clauses.append('add constraint ' ~ check.name ~ ' check (' ~ check.condition ~ ')') %}
  {% endfor %}
  {% for column in change.set_not_null %}
    {% do clauses.append('alter column ' ~ column ~ ' set not null') %}
  {% endfor %}
  {% for column in change.drop_not_null %}
    {% do clauses.append('alter column ' ~ column ~ ' drop not null') %}
  {% endfor %}
  {% for check in change.drop %}
    {% do clauses.append('drop constraint ' ~ check.name) %}
  {% endfor %}
  {{ return(clauses) }}
{% endmacro %}


{# Whether the engine keeps a trace when a column that is NOT NULL is made so again. #}
{% macro _records_not_null() %}
  {{ return(sluice._engine().not_null_set_again) }}
{% endmacro %}


{# Whether it has such a trace for a column, since the CHECK of this name was added. #}
{% macro _not_null_was_set_again(relation, column, name) %}
  {% set own = sluice._engine().not_null_set_again %}
  {{ return(own and sluice[own](relation, column, name)) }}
{% endmacro %}


{# What a condition has that this engine takes in a query and not in a CHECK, in words, or none. #}
{% macro _unfit_for_a_check(condition) %}
  {% set own = sluice._engine().not_in_a_check %}
  {{ return(sluice[own](sluice._code_of(condition)) if own else none) }}
{% endmacro %}


{# Whether a table is much cheaper to create with its CHECKs than to be given them afterwards. #}
{% macro _declares_checks() %}
  {{ return(sluice._engine().create_with_checks) }}
{% endmacro %}


{# A statement that creates a table from a query, with these `checks`. It is none if that table cannot have any. #}
{% macro _with_checks(statement, checks) %}
  {{ return(sluice[sluice._engine().create_with_checks](statement, checks)) }}
{% endmacro %}


{% macro _null_passes_check() %}
  {{ return(sluice._engine().null_passes_check) }}
{% endmacro %}


{% macro _is_own_constraint(name) %}
  {{ return(modules.re.match('^sluice_\\w*_[0-9a-f]{8}$', name) is not none) }}
{% endmacro %}
