{# A copy is a table in which sluice keeps rows of a model, as its `relation` and its `columns`. One that does not exist
   yet has no columns. These macros serve operations, which add rows from one copy to another. #}

{# Adds the rows of the table `rows`, which has these `columns`. The copy gains the columns that it lacks, and a column
   of another type takes one that holds both. A row is not added if the copy has it among its rows that meet the SQL
   `unless_among`. #}
{% macro _add_to_copy(node, copy, rows, columns, unless_among=none) %}
  {% set shape = sluice._shape(sluice._column_roles(node, columns).columns, copy.columns) %}
  {% set selected = 'select ' ~ sluice._in_shape(shape, 'offered_as') | join(', ') ~ ' from ' ~ rows %}
  {% if not copy.columns %}
    {% do sluice._run(sluice._create_sql(copy.relation, selected)) %}
    {{ return(none) }}
  {% endif %}
  {% set names = sluice._column_list(shape) %}
  {% set matching = sluice._matching(sluice._no_strategy(), none, sluice._models_columns(shape)) %}
  {% set present = '(select * from ' ~ copy.relation ~ ' where ' ~ unless_among ~ ')' %}
  {% set new = 'select ' ~ names ~ ' from (\n' ~ sluice._rows_beyond(selected, present, matching) ~ '\n) as _sluice_unheld'
    if unless_among else selected %}
  {% set insert = 'insert into ' ~ copy.relation ~ ' (' ~ names ~ ')\n' ~ new %}
  {% do sluice._run_all(sluice._fitting_sql(copy, copy.columns, shape, rows) + [insert]) %}
{% endmacro %}


{# The statements, if it takes any, that leave a copy with those of its columns that are `kept` and those of the `shape`.
   New columns get their types from the table `rows`. The model's columns stay in front of sluice's. #}
{% macro _fitting_sql(copy, kept, shape=[], rows=none) %}
  {% if kept | length == copy.columns | length and shape | map(attribute='held_as') | list == shape | map(attribute='type') | list %}
    {{ return([]) }}
  {% endif %}
  {% set added = shape | selectattr('held_as', 'none') | list %}
  {% set others = kept | rejectattr('id', 'in', sluice._by_id(shape)) | map(attribute='quoted') | list %}
  {% set widened = '(select ' ~ (sluice._in_shape(shape, 'held_as') + others) | join(', ') ~ ' from ' ~ copy.relation ~ ')' %}
  {% set first = sluice._models_columns(kept + added) %}
  {% set names = sluice._column_list(first + (kept + added) | rejectattr('id', 'in', sluice._by_id(first)) | list) %}
  {% set sql = 'select ' ~ names ~ '\nfrom ' ~ sluice._with_null_columns(widened, added, rows) ~ ' as _sluice_fitted' %}
  {{ return(sluice._replace_sql(copy.relation, copy.relation, sql)) }}
{% endmacro %}


{# A copy's `columns` without those that `quarantine_exclude` names, and without the corrections of those. #}
{% macro _without_excluded(node, columns) %}
  {% set excluded = [] %}
  {% for column in sluice._column_roles(node, columns).columns if column.excluded %}
    {% do excluded.extend([column.id, sluice._corrected_name(column)]) %}
  {% endfor %}
  {{ return(columns | rejectattr('id', 'in', excluded) | list) }}
{% endmacro %}
