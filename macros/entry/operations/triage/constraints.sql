{# A decided row that the table's constraints refuse would fail the next build, so the operation asks them first. #}

{# Those constraints of the table that read nothing but `columns`. Each has a `label`, SQL for a row that it `refuses`, and
   whether it is sluice's `own`. #}
{% macro _table_constraints(operation, columns) %}
  {% if not operation.table.columns %}
    {{ return([]) }}
  {% endif %}
  {% set found, constraints = sluice._read_constraints(operation.table.relation, false), [] %}
  {% set others = operation.table.columns | rejectattr('id', 'in', sluice._by_id(columns)) | list %}
  {% for name in found.not_null if sluice._column_named(columns, name) %}
    {% set refuses = sluice._column_named(columns, name).quoted ~ ' is null' %}
    {% do constraints.append({'label': 'NOT NULL on ' ~ name, 'refuses': refuses, 'own': false}) %}
  {% endfor %}
  {% for name, condition in found.checks.items() if condition and not sluice._columns_in(condition, others) %}
    {% set refuses = 'not coalesce((' ~ condition ~ '), ' ~ ('true' if sluice._null_passes_check() else 'false') ~ ')' %}
    {% do constraints.append({'label': 'CHECK ' ~ name, 'refuses': refuses, 'own': sluice._is_own_constraint(name)}) %}
  {% endfor %}
  {{ return(constraints) }}
{% endmacro %}


{# A problem for each of `constraints` that would refuse one of `rows`, which have these `columns`. #}
{% macro _constraint_problems(operation, constraints, rows, columns) %}
  {% if not constraints %}
    {{ return([]) }}
  {% endif %}
  {% set stored, values, problems = sluice._by_id(operation.table.columns), [], [] %}
  {% for column in columns %}
    {% set converts = column.id in stored and sluice._converts(column.type, stored[column.id].type) %}
    {% do values.append(sluice._try_cast(column.quoted, stored[column.id].type) ~ ' as ' ~ column.quoted if converts else column.quoted) %}
  {% endfor %}
  {% set sql -%}
select
  {%- for constraint in constraints %}
  count(case when {{ constraint.refuses }} then 1 end) as refused_{{ loop.index }}{{ ',' if not loop.last }}
  {%- endfor %}
from (select {{ values | join(', ') }} from {{ rows }} as _sluice_held) as _sluice_held
  {%- endset %}
  {% set counts = sluice._fetch_after(sluice._try_cast_setup(), sql)[0] %}
  {% for constraint in constraints %}
    {% set refused = counts['refused_' ~ loop.index] %}
    {% do problems.append("its table's " ~ constraint.label ~ ' would refuse ' ~ sluice._amount(refused, 'row') ~ ' of those chosen. '
      ~ 'Give them values that it takes, or remove the constraint and build the model first.' if refused else none) %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}
