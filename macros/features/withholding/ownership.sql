{# A relation with the name of a model's quarantine may be a user's own. sluice leaves that alone. #}

{# Before the run, for a name that one of the project's nodes has. #}
{% macro _quarantine_name_problems(node, tests) %}
  {% if 'quarantine' not in tests | selectattr('enforced') | rejectattr('defaulted') | map(attribute='action') | list %}
    {{ return([]) }}
  {% endif %}
  {% set relation = sluice._companion(sluice._node_relation(node), 'quarantine') %}
  {{ return([sluice._name_is_taken(node, relation)] if sluice._node_stored_as(relation) else []) }}
{% endmacro %}


{# The quarantine as a write of these `columns` meets it. `existing` has its name, and if that is a table, the columns `held`.
     relation, columns   none and empty if there is no quarantine
     fits                whether it is a table with just the columns that it would be given today
     foreign             whether something that sluice did not make has its name #}
{% macro _checked_quarantine(existing, held, columns) %}
  {% set found = sluice._quarantine_columns(existing) if existing and existing.type != 'table' else held %}
  {% if existing and sluice._has_held_shape(found) %}
    {{ return({'relation': existing, 'columns': found, 'fits': existing.type == 'table' and sluice._has_exactly(held, columns)}) }}
  {% endif %}
  {{ return({'relation': none, 'columns': [], 'fits': false, 'foreign': found | length > 0}) }}
{% endmacro %}


{# A view is asked of the catalog, since its query may no longer run. Its columns then have no types. #}
{% macro _quarantine_columns(existing) %}
  {% if existing.type == 'table' %}
    {{ return(sluice._columns_of(existing)) }}
  {% endif %}
  {% set names = adapter.get_columns_in_relation(existing) | map(attribute='name') | list %}
  {{ return(sluice._untyped_columns(names)) }}
{% endmacro %}


{% macro _name_is_taken(node, relation) %}
  {{ return(sluice._problem(node.name, none, 'its quarantine would be ' ~ relation ~ ', which is '
    ~ ('the ' ~ sluice._node_stored_as(relation) if sluice._node_stored_as(relation) else 'a relation that sluice did not make')
    ~ '. Rename that, or set the var sluice_quarantine_schema to keep quarantines in another schema.')) }}
{% endmacro %}
