{% macro _node_relation(node) %}
  {{ return(api.Relation.create(database=node.database, schema=node.schema, identifier=node.alias or node.identifier)) }}
{% endmacro %}


{# The relation as dbt's cache knows it, with its type, or none. #}
{% macro _existing(relation) %}
  {{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) }}
{% endmacro %}


{# Whether a relation has the running node's name. One from dbt's cache may have it in another case. #}
{% macro _is_this(relation) %}
  {{ return(relation.identifier | lower == this.identifier | lower) }}
{% endmacro %}


{# The database and the schema of a relation or a node, as one text in lower case. #}
{% macro _location(relation) %}
  {{ return([relation.database, relation.schema] | select | join('.') | lower) }}
{% endmacro %}


{# Likewise with the relation's name. #}
{% macro _path_of(relation) %}
  {{ return(sluice._location(relation) ~ '.' ~ relation.identifier | lower) }}
{% endmacro %}


{# The model, seed or snapshot that dbt stores as `relation`, or none. #}
{% macro _node_stored_as(relation) %}
  {{ return(sluice._namesakes().get(sluice._location(relation) ~ '.' ~ relation.identifier | lower)) }}
{% endmacro %}


{# The project's nodes that have a name which sluice might want for a table of its own, by their relations. #}
{% macro _namesakes() %}
  {% set known, namesakes = sluice._recall('namesakes'), {} %}
  {% for node in (graph['nodes'].values() if known is none else []) if node['resource_type'] in ['model', 'seed', 'snapshot'] %}
    {% set name = (node.get('alias') or node['name']) | lower %}
    {% set is_wanted = '__' in name or name.startswith('sluice_') %}
    {% do namesakes.update({sluice._location(node) ~ '.' ~ name: node['resource_type'] ~ ' ' ~ node['name']}) if is_wanted %}
  {% endfor %}
  {{ return(sluice._remember('namesakes', namesakes) if known is none else known) }}
{% endmacro %}
