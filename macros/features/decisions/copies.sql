{# A copy is a table in which sluice keeps rows of a model, as its `relation` and its `columns`. One that does not exist
   yet has no columns. These macros serve operations, which add rows from one copy to another. #}

{# Adds the rows of the table `rows`, which has these `columns`. The copy gains the columns that it lacks, and a column
   of another type takes one that holds both. A row is not added if the copy has it among its rows that meet the SQL
   `unless_among`. #}
{% macro _add_to_copy(node, copy, rows, columns, unless_among=none) %}
  {% set shape = sluice._shape(sluice._column_roles(node, columns).columns, copy.columns) %}
  {% set selected = 'select ' ~ sluice._in_shape(shape, 'offered_as') | join(', ') ~ ' from ' ~ rows %}
  {% if not copy.columns %}
    {% do sluice._run(sluice._create_sql(copy.relation, 'select ' ~ sluice._kept_values(shape) | join(', ') ~ ' from ' ~ rows)) %}
    {{ return(none) }}
  {% endif %}
  {% set names = sluice._column_list(shape) %}
  {% set matching = sluice._matching(sluice._no_strategy(), none, sluice._models_columns(shape)) %}
  {% set present = '(select * from ' ~ copy.relation ~ ' where ' ~ unless_among ~ ')' %}
  {% set new = 'select ' ~ names ~ ' from (\n' ~ sluice._rows_beyond(selected, present, matching) ~ '\n) as _sluice_unheld'
    if unless_among else selected %}
  {% set insert = 'insert into ' ~ copy.relation ~ ' (' ~ names ~ ')\n' ~ new %}
  {% do sluice._run_all(sluice._fitting_sql(copy, shape, rows) + [insert]) %}
{% endmacro %}


{# The statements, if it takes any, that give a copy the columns of the `shape`. New ones get their types from the table `rows`.
   The model's columns stay in front of sluice's. #}
{% macro _fitting_sql(copy, shape, rows) %}
  {% if shape | map(attribute='held_as') | list == shape | map(attribute='type') | list %}
    {{ return([]) }}
  {% endif %}
  {% set added, by_id = shape | selectattr('held_as', 'none') | list, sluice._by_id(shape) %}
  {% set others = copy.columns | rejectattr('id', 'in', by_id) | map(attribute='quoted') | list %}
  {% set widened = '(select ' ~ (sluice._in_shape(shape, 'held_as') + others) | join(', ') ~ ' from ' ~ copy.relation ~ ')' %}
  {% set every = dict(sluice._by_id(copy.columns), **by_id).values() | list %}
  {% set first = sluice._models_columns(every) %}
  {% set values = sluice._kept_values(first + every | reject('in', first) | list) | join(', ') %}
  {% set sql = 'select ' ~ values ~ '\nfrom ' ~ sluice._with_null_columns(widened, added, rows) ~ ' as _sluice_fitted' %}
  {{ return(sluice._replace_sql(copy.relation, copy.relation, sql)) }}
{% endmacro %}


{# A copy's `columns` without those that `quarantine_exclude` names, and without their corrections and their local times. #}
{% macro _without_excluded(node, columns) %}
  {% set excluded = [] %}
  {% for column in sluice._column_roles(node, columns).columns if column.excluded %}
    {% for id in [column.id, sluice._corrected_name(column)] %}
      {% do excluded.extend([id, sluice._local_name(id)]) %}
    {% endfor %}
  {% endfor %}
  {{ return(columns | rejectattr('id', 'in', excluded) | list) }}
{% endmacro %}


{# The statements that take the excluded columns out of a copy. Its rows may then replace none. #}
{% macro _excluding_sql(node, copy) %}
  {% set values = [] %}
  {% for column in sluice._without_excluded(node, copy.columns) %}
    {% do values.append(sluice._text('incomplete') ~ ' as ' ~ column.quoted if column.id == '_sluice_replaces' else column.quoted) %}
  {% endfor %}
  {{ return(sluice._replace_sql(copy.relation, copy.relation, 'select ' ~ values | join(', ') ~ ' from ' ~ copy.relation)) }}
{% endmacro %}
