{# Brings a table's constraints in line with the wanted ones, and touches none but sluice's own. #}

{% macro _constraints_on(relation, checks_only=false) %}
  {% set found = sluice._read_constraints(relation, checks_only) %}
  {% set own = [] %}
  {% for name, condition in found.checks.items() if sluice._is_own_constraint(name) %}
    {% do own.append({'name': name, 'condition': condition}) %}
  {% endfor %}
  {{ return(dict(found, own=own)) }}
{% endmacro %}


{% macro _reconcile_constraints(node, wanted, found) %}
  {% set owned = found.own | map(attribute='name') | list %}
  {% set missing = [] %}
  {% for constraint in wanted if constraint.name not in owned %}
    {% set taken = constraint.column and constraint.column.strip('"`') | lower in found.not_null | map('lower') | list %}
    {% set ours = constraint.name[-9:] ~ ' ' in owned | join(' ') ~ ' ' %}
    {% do missing.extend([] if taken and not ours else [constraint]) %}
  {% endfor %}

  {% set add, refused, errors = [], [], [] %}
  {% for broken in sluice._rows_breaking(missing, this) %}
    {% set constraint = missing[loop.index0] %}
    {% do (refused if broken else add).append(constraint) %}
    {% set breach = broken ~ (' row in the table breaks' if broken == 1 else ' rows in the table break') %}
    {% set advice = 'Correct or remove them' ~ ('.' if constraint.extra else ', or run a full refresh.') %}
    {% set text = sluice._problem(node.name, constraint.rule, breach ~ ' it, so its constraint was not added. ' ~ advice) %}
    {% if broken and constraint.extra %}
      {% do errors.append(text) %}
    {% elif broken %}
      {% do log('[WARNING]: sluice: ' ~ text, info=true) %}
    {% endif %}
  {% endfor %}
  {% do sluice._refuse(errors) %}

  {% set drop = [] %}
  {% for constraint in sluice._stale(found, wanted) if not sluice._successor(constraint, refused) %}
    {% do drop.append(constraint) %}
  {% endfor %}
  {% do sluice._change_constraints(drop, add) %}
{% endmacro %}


{# Before an incremental write of the query `batch`. #}
{% macro _drop_stale_constraints(node, batch) %}
  {% set found = sluice._constraints_on(this, checks_only=true) %}
  {% if found.own and not found.obstacle %}
    {% do sluice._change_constraints(sluice._in_the_way(found, sluice._wanted_constraints(node), batch), []) %}
  {% endif %}
{% endmacro %}


{# The stale constraints that have to go. One whose tightened successor cannot be added stays, unless it would refuse
   a row of the query `batch`. #}
{% macro _in_the_way(found, wanted, batch) %}
  {% set drop = [] %}
  {% for constraint in sluice._stale(found, wanted) %}
    {% set successor = sluice._successor(constraint, wanted) %}
    {% set stays = successor and constraint.condition
      and sluice._query_columns(batch) | map(attribute='name') | sort == sluice._columns_of(this) | map(attribute='name') | sort
      and sluice._rows_breaking([successor], this)[0]
      and not sluice._rows_breaking([constraint], '(\n' ~ batch ~ '\n) as _sluice_batch')[0] %}
    {% do drop.extend([] if stays else [constraint]) %}
  {% endfor %}
  {{ return(drop) }}
{% endmacro %}


{# An engine will not change a column under a constraint. The model's hook adds them again after the write. #}
{% macro _drop_constraints_on(column_name) %}
  {% set found = sluice._constraints_on(this, checks_only=true) %}
  {% set drop = [] %}
  {% for constraint in (found.own if not found.obstacle else []) %}
    {% if not constraint.condition or sluice._columns_in(constraint.condition, [{'name': column_name}]) %}
      {% do drop.append(constraint) %}
    {% endif %}
  {% endfor %}
  {% do sluice._change_constraints(drop, []) %}
{% endmacro %}


{% macro _stale(found, wanted) %}
  {{ return(found.own | rejectattr('name', 'in', wanted | map(attribute='name') | list) | list) }}
{% endmacro %}


{# The one of `others` that is for the same rule as `constraint`, or none. #}
{% macro _successor(constraint, others) %}
  {% for other in others if other.name[:-8] == constraint.name[:-8] %}
    {{ return(other) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}


{# For each constraint, how many of the rows break it. #}
{% macro _rows_breaking(constraints, rows) %}
  {% set counts = [] %}
  {% for constraint in constraints %}
    {% do counts.append('count(case when not (' ~ constraint.condition ~ ') then 1 end) as n' ~ loop.index) %}
  {% endfor %}
  {{ return(sluice._fetch('select\n  ' ~ counts | join(',\n  ') ~ '\nfrom ' ~ rows)[0].values() | map('int') | list if counts else []) }}
{% endmacro %}


{# A NOT NULL goes with the CHECK that marks it. #}
{% macro _change_constraints(drop, add) %}
  {% if drop %}
    {% set nullable = {} %}
    {% for column in sluice._columns_of(this) %}
      {% do nullable.update({sluice._not_null_hash(column.name): column.quoted}) %}
    {% endfor %}
    {% for constraint in drop %}
      {% do constraint.update({'column': nullable.get(constraint.name[-8:])}) %}
    {% endfor %}
  {% endif %}
  {% if drop or add %}
    {% do sluice._alter_constraints(this, drop, add) %}
  {% endif %}
{% endmacro %}
