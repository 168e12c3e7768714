{# What sluice has made for this project on this target. Other projects and targets may share its schemas and its log. #}

{# The `places` that the project's models have, or have had on this target, and the places that the log has for `others`.
   `sharers` names those other projects and targets. #}
{% macro _footprint() %}
  {% set packages, by_location, places, others, sharers = {project_name: true}, {}, [], [], {} %}
  {% set home = sluice._place_of({'database': target.database, 'schema': target.schema, 'alias': ''}) %}
  {% for node in graph.nodes.values() | list + graph.sources.values() | list %}
    {% do packages.update({node.package_name: true}) %}
    {% do by_location.update({sluice._location(node): dict(home, database=node.database, schema=node.schema)}) %}
  {% endfor %}
  {% for node in sluice._stored_nodes() %}
    {% do places.extend([sluice._place_of(node), dict(sluice._place_of(node), kept_in='')]) %}
  {% endfor %}
  {% set sql %}
select distinct node_id, dataset, location, stored_as from {{ sluice._logged_events() if sluice._has_a_log() }} as events
where node_id is not null
order by stored_as nulls last, node_id, location
  {% endset %}
  {% for row in (sluice._fetch(sql) if sluice._has_a_log() else []) %}
    {% set package, place = row.node_id.split('.')[1], fromjson(row.stored_as) if row.stored_as else none %}
    {% set near = by_location.get(row.location) if row.location else home %}
    {% if package not in packages or (place.target != home.target if place else not near) %}
      {% set sharer = 'the project ' ~ package if package not in packages else 'another target that builds in ' ~ row.location %}
      {% do sharers.update({sharer: true}) %}
      {% do others.extend([place] if place else []) %}
    {% elif place %}
      {% do places.append(place) %}
      {% do by_location.update({row.location: place}) %}
    {% elif row.node_id.startswith(('model.', 'snapshot.')) and row.node_id not in graph.nodes %}
      {% do places.extend([dict(near, identifier=row.dataset), dict(near, identifier=row.dataset, kept_in='')]) %}
    {% endif %}
  {% endfor %}
  {{ return({'places': sluice._not_taken_over(places, others), 'sharers': sharers | sort | list}) }}
{% endmacro %}


{# Each of the `places` once. One that a model has left may be another project's or target's by now. #}
{% macro _not_taken_over(places, others) %}
  {% set taken, kept = {}, {} %}
  {% for place in others %}
    {% do taken.update({sluice._path_of(place): true}) %}
  {% endfor %}
  {% for node in sluice._stored_nodes() %}
    {% do taken.update({sluice._path_of(sluice._node_relation(node)): false}) %}
  {% endfor %}
  {% for place in places if not taken.get(sluice._path_of(place)) %}
    {% do kept.update({sluice._path_of(place) ~ ' ' ~ place.kept_in: place}) %}
  {% endfor %}
  {{ return(kept.values() | list) }}
{% endmacro %}


{# Pairs of a kind and a relation that sluice made for the model at `place`. A stage is known by the hash in its name, and any
   other by its name and its columns. Postgres may have put one aside for the sake of a view that reads it. #}
{% macro _made_for(place) %}
  {% set names = sluice._names_once(sluice._companion(place, 'quarantine', place.kept_in)) | join('\n') %}
  {% set wanted, made = [('stage', sluice._successor_name(sluice._node_relation(place)))], [] %}
  {% for purpose in modules.re.findall('(?m)__sluice_(\\w+)_[0-9a-f]{6}$', names) | unique %}
    {% do wanted.append(('stage', sluice._companion(place, sluice._scratch_kind(place, purpose), place.kept_in))) %}
  {% endfor %}
  {% for kind in sluice._companion_kinds() if '__' ~ kind in names %}
    {% set name = sluice._companion(place, kind, place.kept_in) %}
    {% do wanted.extend([(kind, name), ('stage', sluice._successor_name(name))]) %}
    {% for ending in modules.re.findall('(?m)__until_\\d{14}$', names) | unique %}
      {% do wanted.append(('aside', name.incorporate(path={'identifier': sluice._fitted_name(name.identifier, ending)}))) %}
    {% endfor %}
  {% endfor %}
  {% for kind, name in wanted if name.identifier | lower in sluice._names_once(name) %}
    {% set existing = none if sluice._node_stored_as(name) else sluice._existing(name) %}
    {% set has_the_shape = sluice._has_metrics_shape if kind == 'metrics' else sluice._has_held_shape %}
    {% do made.append((kind, existing)) if existing and (kind == 'stage' or has_the_shape(sluice._quarantine_columns(existing))) %}
  {% endfor %}
  {{ return(made) }}
{% endmacro %}


{# The names in the schema of `relation`, which need not exist. It is listed once. #}
{% macro _names_once(relation) %}
  {% set key = 'names:' ~ sluice._location(relation) %}
  {% if sluice._recall(key) is none %}
    {% set exists = adapter.check_schema_exists(relation.database, relation.schema) %}
    {% do sluice._note_names_beside(relation) if exists else sluice._remember(key, {}) %}
  {% endif %}
  {{ return(sluice._recall(key)) }}
{% endmacro %}
