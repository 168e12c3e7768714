{# A relation with the name of a model's quarantine may be a user's own. sluice leaves that alone. #}

{# Before the run, for a name that one of the project's nodes has. #}
{% macro _quarantine_name_problems(node, tests) %}
  {% if 'quarantine' not in tests | selectattr('enforced') | rejectattr('defaulted') | map(attribute='action') | list %}
    {{ return([]) }}
  {% endif %}
  {% set relation = sluice._companion(sluice._node_relation(node), 'quarantine') %}
  {{ return([sluice._name_is_taken(node, relation)] if sluice._node_stored_as(relation) else []) }}
{% endmacro %}


{# The quarantine as a write meets it: its `relation`, or none, its `columns`, and the `obstacles` to having one.
   `existing` has its name, and if that is a table, these `columns`. #}
{% macro _checked_quarantine(write, rules, existing, columns) %}
  {% if existing and existing.type != 'table' %}
    {% set columns = sluice._quarantine_columns(existing) %}
  {% endif %}
  {% if existing and sluice._has_held_shape(columns) %}
    {{ return({'relation': existing, 'columns': columns, 'obstacles': []}) }}
  {% endif %}
  {% set relation = sluice._companion(write.relation, 'quarantine') %}
  {% set taken = rules | selectattr('keeps') | list and (columns or sluice._node_stored_as(relation)) %}
  {{ return({'relation': none, 'columns': [], 'obstacles': [sluice._name_is_taken(write.node, relation)] if taken else []}) }}
{% endmacro %}


{# A view is asked of the catalog, since its query may no longer run. Its columns then have no types. #}
{% macro _quarantine_columns(existing) %}
  {% if existing.type == 'table' %}
    {{ return(sluice._columns_of(existing)) }}
  {% endif %}
  {% set names = adapter.get_columns_in_relation(existing) | map(attribute='name') | list %}
  {{ return(sluice._column_records(names)) }}
{% endmacro %}


{% macro _name_is_taken(node, relation) %}
  {{ return(sluice._problem(node.name, none, 'its quarantine would be ' ~ relation ~ ', which is '
    ~ ('the ' ~ sluice._node_stored_as(relation) if sluice._node_stored_as(relation) else 'a relation that sluice did not make')
    ~ '. Rename that, or set the var sluice_quarantine_schema to keep quarantines in another schema.')) }}
{% endmacro %}
