{# Asking the engine for the columns of tables and queries. #}

{# A column is a record of its `name`, that name `quoted`, its whole `type`, and an `id` that is equal for two names
   that the engine takes for the same. A name that needs no quotes has its id in lower case on every engine. #}
{% macro _column_records(names, types=none) %}
  {% set quoted = sluice._quoted_names(names) %}
  {% set folds_to = sluice._engine().folds_to %}
  {% set ids = sluice._swapped_case(names) if folds_to else names | map('lower') | list %}
  {% set columns = [] %}
  {% for name in names %}
    {% set at = loop.index0 %}
    {% do columns.append({'name': name, 'quoted': quoted[at], 'id': ids[at], 'type': types[at] if types else ''}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{# The columns of each of the tables `sources`, after the statements `first`. A source that is none has none. The engine
   gives one row for each column, in order, with its `name`, its `type` and the number of its `source`, from 0. #}
{% macro _describe(sources, first=[]) %}
  {% set given = sources | select | list %}
  {% set rows = sluice[sluice._engine().describe_each](given, first) if given else [] %}
  {% set described = [] %}
  {% for source in sources %}
    {% set number = sources[:loop.index0] | select | list | length %}
    {% set own = rows | selectattr('source', 'equalto', number) | list if source else [] %}
    {% do described.append(sluice._column_records(own | map(attribute='name') | list, own | map(attribute='type') | list) if own else []) %}
  {% endfor %}
  {{ return(described) }}
{% endmacro %}


{% macro _columns_of(relation) %}
  {{ return(sluice._describe([relation])[0]) }}
{% endmacro %}


{# The columns that a query returns, without their types. #}
{% macro _query_columns(sql) %}
  {% set empty = 'select * from (\n' ~ sql ~ '\n) as _sluice_shape where 1 = 0 limit 0' %}
  {% set names = adapter.get_column_schema_from_query(empty) | map(attribute='name') | list %}
  {% set own = sluice._engine().whole_column_names %}
  {{ return(sluice._column_records(sluice[own](names) if own else names)) }}
{% endmacro %}


{# For an engine that describes one query at a time: a query with the columns of all `sources`, each source followed
   by a marker column. `_number_sources` reads its description. #}
{% macro _side_by_side(sources) %}
  {% set parts = [] %}
  {% for source in sources %}
    {% do parts.append(source ~ ' as source_' ~ loop.index) %}
    {% do parts.append('(select 0 as _sluice__end_' ~ loop.index ~ ') as end_' ~ loop.index) %}
  {% endfor %}
  {{ return('select *\nfrom ' ~ parts | join('\ncross join ')) }}
{% endmacro %}


{% macro _number_sources(description, name_key, type_key) %}
  {% set rows, at = [], namespace(source=0) %}
  {% for row in description %}
    {% if row[name_key].startswith('_sluice__end_') %}
      {% set at.source = at.source + 1 %}
    {% else %}
      {% do rows.append({'source': at.source, 'name': row[name_key], 'type': row[type_key]}) %}
    {% endif %}
  {% endfor %}
  {{ return(rows) }}
{% endmacro %}
