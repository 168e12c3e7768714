{# Where a model and the tables that sluice keeps for it have been. A place has the model's `database`, `schema` and
   `identifier`, the schema that those tables are `kept_in` if it is another, and the `target`. #}

{% macro _place_of(node) %}
  {% set kept_in, own_target = (var('sluice_quarantine_schema', none) or '') | trim, target.name ~ ' ' ~ sluice._location(target) %}
  {{ return({'database': node.database, 'schema': node.schema, 'identifier': node.alias, 'kept_in': kept_in, 'target': own_target}) }}
{% endmacro %}


{# By a node's id, the places that the log has for it on this target, newest first. Each entry is a list of those that it may
   have been, because an event of format 3 does not say. A version of a model comes after that model without versions. A place is
   the node's `own` unless it may be another's too. #}
{% macro _logged_places(nodes) %}
  {% set events, ids, places = sluice._logged_events(), {}, {} %}
  {% for node in nodes %}
    {% do ids.update({node.unique_id: true, node.unique_id.split('.')[:3] | join('.'): true}) %}
  {% endfor %}
  {% set sql %}
select node_id, location, stored_as from {{ events }} as events
where event_type in ('write', 'moved') and node_id in ({{ sluice._literals(ids | list) }})
group by node_id, location, stored_as
order by max(event_time) desc
  {% endset %}
  {% set rows = sluice._fetch(sql) if events else [] %}
  {% for node in nodes %}
    {% set now, found = sluice._place_of(node), [] %}
    {% for row in rows | selectattr('node_id', 'in', [node.unique_id, node.unique_id.split('.')[:3] | join('.')]) %}
      {% set here, logged = row.location in [none, sluice._location(node)], fromjson(row.stored_as) if row.stored_as else none %}
      {% set own = here and row.node_id == node.unique_id %}
      {% if logged and (here or logged.target == now.target) %}
        {% do found.append([dict(logged, own=own)]) %}
      {% elif here %}
        {% set named = dict(now, identifier=node.name, own=own) %}
        {% do found.append([dict(now, own=own), dict(now, own=own, kept_in=''), named, dict(named, kept_in='')]) %}
      {% endif %}
    {% endfor %}
    {% do places.update({node.unique_id: found}) %}
  {% endfor %}
  {{ return(places) }}
{% endmacro %}


{# An event about a model that is no write. #}
{% macro _event_of(node, type) %}
  {{ return({
    'event_type': type, 'invocation_id': invocation_id, 'dataset': node.name, 'node_id': node.unique_id, 'location': sluice._location(node),
  }) }}
{% endmacro %}
