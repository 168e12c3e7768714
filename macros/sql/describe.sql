{# Asking the engine for the columns of tables and queries. #}

{# A column is a record of its `name`, that name `quoted`, its whole `type`, and an `id` that is equal for two names
   that the engine takes for the same. A name that needs no quotes has its id in lower case on every engine. #}
{% macro _column_records(described) %}
  {% set names = described | map('first') | list %}
  {% set folds_to = sluice._engine().folds_to %}
  {% set ids = sluice._swapped_case(names) if folds_to == 'upper' else names if folds_to else names | map('lower') | list %}
  {% set columns = [] %}
  {% for name, quoted, id, type in zip(names, sluice._quoted_names(names), ids, described | map('last') | list) %}
    {% do columns.append({'name': name, 'quoted': quoted, 'id': id, 'type': type}) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{# The columns of each of the tables `sources`, after the statements `first`. A source that is none has none. For each source
   the engine gives a list of its columns, each a pair of its name and its type. #}
{% macro _describe(sources, first=[]) %}
  {% set given = sources | select | list %}
  {% set described = sluice[sluice._engine().describe_each](given, first) if given else [] %}
  {% set columns = [] %}
  {% for source in sources %}
    {% do columns.append(sluice._column_records(described[sources[:loop.index0] | select | list | length]) if source else []) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{% macro _columns_of(relation) %}
  {{ return(sluice._describe([relation])[0]) }}
{% endmacro %}


{# The columns that a query returns. They have no `type`, but a `rough_type`, as the adapter's driver reports it. #}
{% macro _query_columns(sql) %}
  {% set empty = 'select * from (\n' ~ sql ~ '\n) as _sluice_shape where 1 = 0 limit 0' %}
  {% set reported, columns = adapter.get_column_schema_from_query(empty), [] %}
  {% set names, own = reported | map(attribute='name') | list, sluice._engine().whole_column_names %}
  {% set types = dict(zip(names, reported | map(attribute='dtype') | list) | list) %}
  {% for column in sluice._untyped_columns(sluice[own](names) if own else names) %}
    {% do columns.append(dict(column, rough_type=(types.get(column.name) or '') | string)) %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{# For an engine that describes one query at a time: a query with the columns of all `sources`, each source followed
   by a marker column. `_by_source` reads its description. #}
{% macro _side_by_side(sources) -%}
select * from
{%- for source in sources %}
{{ 'cross join ' if not loop.first }}{{ source }} as _sluice_source_{{ loop.index }}
cross join (select 0 as _sluice__end_{{ loop.index }}) as _sluice_end_{{ loop.index }}
{%- endfor %}
{%- endmacro %}


{% macro _by_source(description, name_key, type_key) %}
  {% set described = [[]] %}
  {% for row in description %}
    {% do described.append([]) if row[name_key].startswith('_sluice__end_') else described[-1].append((row[name_key], row[type_key])) %}
  {% endfor %}
  {{ return(described) }}
{% endmacro %}


{% macro _untyped_columns(names) %}
  {{ return(sluice._column_records(zip(names, [''] * names | length) | list)) }}
{% endmacro %}
