{# A time without a zone is another moment in each session, and an operation need not have the zone of the model's writes. So
   where the decisions widen a column of times, a *local* column keeps the values as they came, and each write widens those itself. #}

{% macro _local_name(id) %}
  {{ return(sluice._fitted_name('_sluice_local_' ~ id, '')) }}
{% endmacro %}


{# The decisions' `columns`, in which each that has a local column has it as `local`. #}
{% macro _with_local_columns(columns) %}
  {% set by_id, marked = sluice._by_id(columns), [] %}
  {% for column in columns %}
    {% do marked.append(dict(column, local=by_id.get(sluice._local_name(column.id)))) %}
  {% endfor %}
  {{ return(marked) }}
{% endmacro %}


{# A query for the decisions in `table`, with a local column for each time that has a wider type among the `others`. It is none if
   no time has. #}
{% macro _keeping_local_times_sql(table, others) %}
  {% set kept = {} %}
  {% for column in sluice._shape(sluice._with_local_columns(table.columns), others) if sluice._is_widened_time(column) %}
    {% set value = 'coalesce(' ~ column.local.quoted ~ ', ' ~ column.quoted ~ ')' if column.local else column.quoted %}
    {% set id = sluice._local_name(column.id) %}
    {% do kept.update({id: value ~ ' as ' ~ sluice._quoted_id(id)}) %}
  {% endfor %}
  {% set values = table.columns | rejectattr('id', 'in', kept) | map(attribute='quoted') | list + kept.values() | list %}
  {{ return('select ' ~ values | join(', ') ~ ' from ' ~ table.relation if kept else none) }}
{% endmacro %}


{# Whether a column of a shape has the model's times, or corrections of those, in a wider type than they come in. #}
{% macro _is_widened_time(column) %}
  {% set is_models = not column.id.startswith('_sluice_') or column.id.startswith('_sluice_new_') %}
  {{ return(is_models and column.type != column.offered_as and sluice._are_times(column.type, column.offered_as)) }}
{% endmacro %}


{# The decisions `rows`, which have these `columns`, with each local time read in this session's zone. It goes after `from`. #}
{% macro _in_this_zone(rows, columns) %}
  {% if not columns | selectattr('local') | list %}
    {{ return(rows) }}
  {% endif %}
  {% set values = [] %}
  {% for column in columns %}
    {% set here = sluice._widened(column.local.quoted, column.local.type, column.type) if column.local else none %}
    {% do values.append('coalesce(' ~ here ~ ', ' ~ column.quoted ~ ') as ' ~ column.quoted if here else column.quoted) %}
  {% endfor %}
  {{ return('(select ' ~ values | join(', ') ~ ' from ' ~ rows ~ ' as _sluice_decisions)') }}
{% endmacro %}


{# The `columns`, with seconds since 1970 for those that have these `ids`. A time without a zone is read as UTC. #}
{% macro _in_utc(columns, ids) %}
  {% set changed = [] %}
  {% for column in columns %}
    {% set seconds = sluice._seconds_in_utc(column) if column.id in ids else none %}
    {% do changed.append(dict(column, quoted=seconds, type=sluice._double()) if seconds else column) %}
  {% endfor %}
  {{ return(changed) }}
{% endmacro %}


{% macro _seconds_in_utc(column) %}
  {% set seconds = 'cast(' ~ sluice._epoch(column.quoted) ~ ' as ' ~ sluice._double() ~ ')' %}
  {{ return('coalesce(' ~ sluice._seconds_in_utc(column.local) ~ ', ' ~ seconds ~ ')' if column.local else seconds) }}
{% endmacro %}
