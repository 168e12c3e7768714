{# A table's constraints: `checks` maps names to conditions, `not_null` lists columns, and `obstacle` says why the
   table can take no constraint. With `checks_only`, an engine may leave `not_null` empty to save a round trip. #}
{% macro _read_constraints(relation, checks_only) %}
  {% if sluice._unknown_adapter() %}
    {{ return({'checks': {}, 'not_null': [], 'obstacle': sluice._unknown_adapter()}) }}
  {% endif %}
  {{ return(sluice[sluice._engine().read_constraints](relation, checks_only)) }}
{% endmacro %}


{# Each constraint has a `name`, a `condition`, and a `column` if it stands for NOT NULL. #}
{% macro _alter_constraints(relation, drop, add) %}
  {% set own = sluice._engine().change_constraints %}
  {% if own %}
    {{ return(sluice[own](relation, drop, add)) }}
  {% endif %}
  {% do sluice._run('alter table ' ~ relation ~ '\n' ~ sluice._constraint_clauses(drop, add) | join(',\n')) %}
{% endmacro %}


{# The clauses of ALTER TABLE, in an order that a failure between any two does no harm to: a NOT NULL is never left
   without the CHECK that marks it as sluice's. #}
{% macro _constraint_clauses(drop, add) %}
  {% set clauses = [] %}
  {% for constraint in drop %}
    {% do clauses.extend(['alter column ' ~ constraint.column ~ ' drop not null'] if constraint.column else []) %}
    {% do clauses.append('drop constraint ' ~ constraint.name) %}
  {% endfor %}
  {% for constraint in add %}
    {% do clauses.append('add constraint ' ~ constraint.name ~ ' check (' ~ constraint.condition ~ ')') %}
    {% do clauses.extend(['alter column ' ~ constraint.column ~ ' set not null'] if constraint.column else []) %}
  {% endfor %}
  {{ return(clauses) }}
{% endmacro %}


{% macro _null_passes_check() %}
  {{ return(sluice._engine().null_passes_check) }}
{% endmacro %}


{% macro _is_own_constraint(name) %}
  {{ return(modules.re.match('^sluice_\\w*_[0-9a-f]{8}$', name) is not none) }}
{% endmacro %}
