{# Before any model is built, the tables that sluice keeps for it follow a change of its name, and lose the columns that it now
   excludes. That holds whatever becomes of its write, and whether it has rules or not. #}

{% macro _look_after_companions(nodes) %}
  {% do sluice._list_busy_schemas(nodes) if nodes | length >= 25 %}
  {% set unsure = [] %}
  {% for node in nodes if node['meta'] or node['config']['meta'] or not sluice._has_its_quarantine(node) %}
    {% do unsure.append(node) %}
  {% endfor %}
  {% do sluice._look_closer_at(unsure) if unsure %}
  {% do sluice._commit() if unsure or nodes | length >= 25 %}
{% endmacro %}


{% macro _has_its_quarantine(node) %}
  {{ return(sluice._has_rules(node.unique_id) and sluice._is_there(sluice._companion(sluice._node_relation(node), 'quarantine'))) }}
{% endmacro %}


{# The log is asked only about a model that lacks its quarantine or its table, or has left its decisions behind. #}
{% macro _look_closer_at(nodes) %}
  {% set moved, kept_apart = [], var('sluice_quarantine_schema', none) %}
  {% for node in nodes if node.config.materialized != 'ephemeral' %}
    {% set relation = sluice._node_relation(node) %}
    {% if sluice._has_rules(node.unique_id) %}
      {% do moved.append(node) if not sluice._has_its_quarantine(node) %}
    {% elif not sluice._is_there(relation) or (kept_apart and sluice._is_there(sluice._companion(relation, 'decisions', ''))) %}
      {% do moved.append(node) %}
    {% endif %}
  {% endfor %}
  {% set places, events = sluice._logged_places(moved) if moved else {}, [] %}
  {% for node in nodes %}
    {% do events.extend(sluice._follow_model(node, places[node.unique_id][0])) if places.get(node.unique_id) %}
    {% do events.extend(sluice._remove_excluded_columns(node)) if sluice._meta(node).get('quarantine_exclude') %}
  {% endfor %}
  {% do sluice._log_events(events) %}
  {% do sluice._gate_those_with_decisions(nodes) %}
{% endmacro %}


{# A model that has decisions passes the gate although it has no rule. One that cannot is refused while any of them stands. #}
{% macro _gate_those_with_decisions(nodes) %}
  {% set gated, problems = [], [] %}
  {% for node in nodes if not sluice._has_rules(node.unique_id) and sluice._decisions_of(node, sluice._node_relation(node)) %}
    {% if sluice._no_gate_because(node) or node.config.materialized == 'view' or sluice._is_native(node) %}
      {% set standing = none if sluice._retrying() else sluice._standing_decisions_of(node, []) %}
      {% do problems.append(sluice._no_place_for_decisions(node, standing)) if standing %}
    {% else %}
      {% do gated.append(node) %}
      {% do sluice._send_through_the_gate(node) %}
    {% endif %}
  {% endfor %}
  {% do sluice._refuse(problems + (sluice._dispatch_problems(gated[0]) if gated else [])) %}
  {% do sluice._prepare_for((sluice._recall('gated') or []) + gated) if gated %}
{% endmacro %}


{# Returns the events for the log. A view of held rows is made anew by its model's next write, if the model has a rule. #}
{% macro _remove_excluded_columns(node) %}
  {% set tables, events = sluice._tables_of(node), [] %}
  {% for copy in [tables.quarantine, tables.decisions, tables.blocked, tables.dropped] %}
    {% set removed = copy.columns | selectattr('excluded') | list %}
    {% do sluice._run_all(sluice._excluding_sql(node, copy)) if removed %}
    {% for column in removed %}
      {% do events.append(dict(sluice._event_of(node, 'excluded'), name=column.id)) %}
      {% do sluice._say(node.name, none, '`quarantine_exclude` removes ' ~ column.name ~ ' from ' ~ copy.relation.identifier ~ '. '
        ~ (sluice._after_removal(copy.relation) or '')) %}
    {% endfor %}
    {% do sluice._grant_copy({'node': node, 'relation': tables.table.relation}, copy.relation) if removed %}
  {% endfor %}
  {% set view = none if sluice._has_rules(node.unique_id) else sluice._own_companion(tables.table.relation, 'quarantine') %}
  {% if view and view.type == 'view' and sluice._has_held_shape(sluice._quarantine_columns(view)) %}
    {% do sluice._run(sluice._drop_sql(view)) %}
    {% do adapter.cache_dropped(view) %}
  {% endif %}
  {{ return(events) }}
{% endmacro %}


{# Each look into dbt's cache reads all of a schema's relations. For many models, one query for their names is cheaper. #}
{% macro _list_busy_schemas(nodes) %}
  {% set by_location = {} %}
  {% for node in nodes %}
    {% do by_location.setdefault(sluice._location(node), []).append(node) %}
  {% endfor %}
  {% for alike in by_location.values() if alike | length >= 25 %}
    {% set relation = sluice._companion(sluice._node_relation(alike[0]), 'decisions') %}
    {% set exists = not var('sluice_quarantine_schema', none) or adapter.check_schema_exists(relation.database, relation.schema) %}
    {% do sluice._note_names_beside(relation) if exists %}
  {% endfor %}
{% endmacro %}


{# `dbt clone` gives a model the rows of another environment, which has its decisions in them. #}
{% macro _clone_decisions() %}
  {% set theirs = sluice._own_companion(sluice._node_relation(model.defer_relation), 'decisions') if model.get('defer_relation') %}
  {% set own = sluice._companion(this, 'decisions') %}
  {% if theirs and theirs.type == 'table' and sluice._location(theirs) ~ theirs.identifier != sluice._location(own) ~ own.identifier %}
    {% set existing = sluice._existing(own) %}
    {% if sluice._has_decisions_shape(sluice._columns_of(theirs))
      and (not existing or sluice._has_decisions_shape(sluice._columns_of(existing))) %}
      {% do sluice._create_if_missing(own) if var('sluice_quarantine_schema', none) %}
      {% do sluice._prepare_log() %}
      {% do sluice._run_all(sluice._replace_sql(own, existing, 'select * from ' ~ theirs)) %}
    {% endif %}
  {% endif %}
{% endmacro %}
