{# A model has another alias or schema, or the var sluice_quarantine_schema has changed. #}

{# Brings a model's tables from the first of these `places` that has each, and returns the event for the log if any came. Those
   that may be another's are copied. The quarantine comes last, since the next run looks again only while that is missing. #}
{% macro _follow_model(node, places) %}
  {% set relation, moves = sluice._node_relation(node), [] %}
  {% for kind in ['decisions', 'metrics', 'blocked', 'dropped', 'quarantine'] %}
    {% set name = sluice._companion(relation, kind) %}
    {% set earlier = sluice._companions_at(node, places, kind) if not (sluice._is_there(name) or sluice._node_stored_as(name)) else [] %}
    {% for old in (earlier | selectattr('relation.type', 'equalto', 'table') | list)[:1] if old.own or kind in ['decisions', 'metrics'] %}
      {% do moves.append((old, name)) %}
    {% endfor %}
  {% endfor %}
  {% for old, name in moves %}
    {% do sluice._create_if_missing(name) if loop.first %}
    {% do sluice._run(sluice._create_sql(name, 'select * from ' ~ old.relation)) %}
    {% do sluice._note_made(name) %}
    {% do sluice._note_listed(name) %}
    {% do sluice._grant_copy({'node': node, 'relation': relation}, name) if not name.identifier.endswith('metrics') %}
    {% do sluice._say(node.name, none, old.relation ~ (' has moved to ' if old.own else ' is copied to ') ~ name ~ '.') %}
  {% endfor %}
  {% for old, _ in moves if old.own %}
    {% do sluice._run_all(sluice._discard_sql(old.relation)) %}
    {% do adapter.cache_dropped(old.relation) %}
  {% endfor %}
  {{ return([dict(sluice._event_of(node, 'moved'), stored_as=tojson(sluice._place_of(node)))] if moves else []) }}
{% endmacro %}


{# The tables and views of this `kind` that sluice made for a model at these `places`, other than today's. Each has its
   `relation` and its `columns`, and is the model's `own` unless another node has that place by now. #}
{% macro _companions_at(node, places, kind) %}
  {% set present, found = sluice._companion(sluice._node_relation(node), kind), [] %}
  {% set seen = [sluice._path_of(present)] %}
  {% for place in places %}
    {% set name = sluice._companion(place, kind, place.kept_in) %}
    {% set path = sluice._path_of(name) %}
    {% set existing = none if path in seen else sluice._own_companion(place, kind, place.kept_in) %}
    {% set columns = sluice._quarantine_columns(existing) if existing else [] %}
    {% do seen.append(path) %}
    {% if (sluice._has_metrics_shape if kind == 'metrics' else sluice._has_held_shape)(columns) %}
      {% set tenants = graph.nodes.values() | selectattr('alias', 'equalto', place.identifier)
        | selectattr('schema', 'equalto', place.schema) %}
      {% set own = place.own and not tenants | rejectattr('unique_id', 'equalto', node.unique_id) | list %}
      {% do found.append({'relation': existing, 'columns': columns, 'own': own}) %}
    {% endif %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
