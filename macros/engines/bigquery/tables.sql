{# A stage that a killed run leaves waits a week for the next run, which finishes that write with it. #}
{% macro _bigquery_create_scratch_sql(relation, sql) %}
  {% set expiry = 'expiration_timestamp = timestamp_add(current_timestamp(), interval 7 day)' %}
  {{ return(['create or replace ' ~ relation.type ~ ' ' ~ relation ~ sluice._bigquery_own_table_options(relation, [expiry])
    ~ ' as\n' ~ sql]) }}
{% endmacro %}


{# The API runs no job, and has the digits and the lengths that the adapter's columns leave out. #}
{% macro _bigquery_describe_each(sources, first) %}
  {% do sluice._run_all(first) %}
  {% set described = [] %}
  {% for source in sources %}
    {% set table = adapter.get_bq_table(source) %}
    {% do described.append([]) %}
    {% for field in (table.schema if table else []) %}
      {% do described[-1].append((field.name, sluice._bigquery_type(field))) %}
    {% endfor %}
  {% endfor %}
  {{ return(described) }}
{% endmacro %}


{# The adapter gives each field of a struct as a column, with the struct's name and a dot in front. #}
{% macro _bigquery_whole_column_names(given) %}
  {% set names = [] %}
  {% for name in given %}
    {% do names.append(name.split('.')[0]) %}
  {% endfor %}
  {{ return(names | unique | list) }}
{% endmacro %}


{% macro _bigquery_table_names(schema) %}
  {{ return(adapter.list_relations_without_caching(schema) | map(attribute='identifier') | list) }}
{% endmacro %}


{# The adapter asks for one relation at a time in a dataset that has none of the run's models. #}
{% macro _bigquery_cache_schema(relation) %}
  {% set key = 'cached:' ~ relation.database ~ '.' ~ relation.schema %}
  {% if not sluice._recall(key) %}
    {% for found in adapter.list_relations_without_caching(api.Relation.create(database=relation.database, schema=relation.schema)) %}
      {% do adapter.cache_added(found) %}
    {% endfor %}
    {% do sluice._remember(key, true) %}
  {% endif %}
{% endmacro %}


{# One statement, because a table takes only five changes in ten seconds. #}
{% macro _bigquery_add_columns(relation, definitions) %}
  {% do sluice._run('alter table ' ~ relation ~ '\nadd column if not exists ' ~ definitions | join(',\nadd column if not exists ')) %}
{% endmacro %}


{# A table with a model's rows is encrypted with that model's key. The model is the one whose name it starts with. #}
{% macro _bigquery_own_table_options(relation, others=[]) %}
  {% set keys = [] %}
  {% for node in graph.nodes.values() | selectattr('config.kms_key_name') | sort(attribute='alias') if relation.type == 'table' %}
    {% set stem = sluice._companion(sluice._node_relation(node), '') %}
    {% if stem.schema == relation.schema and relation.identifier.startswith(stem.identifier) %}
      {% do keys.append('kms_key_name = ' ~ sluice._literal(node.config.kms_key_name)) %}
    {% endif %}
  {% endfor %}
  {{ return('\noptions (' ~ (others + keys[-1:]) | join(', ') ~ ')' if others or keys else '') }}
{% endmacro %}
