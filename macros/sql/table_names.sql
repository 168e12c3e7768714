{# The name of a table that sluice keeps for a model, such as its `quarantine`. `kept_in` is its schema, or empty for the model's
   own. By default the var `sluice_quarantine_schema` says which. #}
{% macro _companion(relation, kind, kept_in=none) %}
  {% set own_schema = (var('sluice_quarantine_schema', none) or '') | trim if kept_in is none else kept_in %}
  {% set stem = (relation.schema ~ '__' if own_schema else '') ~ relation.identifier %}
  {{ return(api.Relation.create(
    database=relation.database, schema=own_schema or relation.schema,
    identifier=sluice._fitted_name(stem, '__' ~ kind), type='table'
  )) }}
{% endmacro %}


{% macro _companion_kinds() %}
  {{ return(['quarantine', 'blocked', 'dropped', 'decisions', 'metrics']) }}
{% endmacro %}


{# The end of the name of a table that lasts for one write. sluice replaces such tables without looking at them, so a
   hash of the model's name keeps them apart from any name that a person would choose. #}
{% macro _scratch_kind(relation, purpose) %}
  {{ return('sluice_' ~ purpose ~ '_' ~ local_md5(relation.identifier | lower)[:6]) }}
{% endmacro %}


{# A name beside `relation` for the table that is about to take its place. #}
{% macro _successor_name(relation) %}
  {% set suffix = '__' ~ sluice._scratch_kind(relation, 'next') %}
  {{ return(relation.incorporate(path={'identifier': sluice._fitted_name(relation.identifier, suffix)})) }}
{% endmacro %}


{# `stem ~ suffix` within the engine's limit in bytes. No letter takes more than four. #}
{% macro _fitted_name(stem, suffix) %}
  {% set room = sluice._engine().name_bytes - suffix | length %}
  {% set fits = stem | length * (1 if stem | urlencode == stem else 4) <= room %}
  {{ return((stem if fits else sluice._cut_name(stem, room)) ~ suffix) }}
{% endmacro %}


{# The `_companion` if it exists, unless it is one of the project's own nodes. Otherwise none. #}
{% macro _own_companion(relation, kind, kept_in=none) %}
  {% set existing = sluice._existing(sluice._companion(relation, kind, kept_in)) %}
  {{ return(existing if existing and not sluice._node_stored_as(existing) else none) }}
{% endmacro %}


{# The names of the tables and views in the schema of `relation`. #}
{% macro _names_beside(relation) %}
  {% set own = sluice._engine().table_names %}
  {% if own %}
    {{ return(sluice[own](relation.without_identifier())) }}
  {% endif %}
  {% set sql %}
    select table_name from information_schema.tables
    where lower(table_catalog || '.' || table_schema) = {{ sluice._literal(sluice._location(relation)) }}
  {% endset %}
  {{ return(sluice._fetch(sql) | map(attribute='table_name') | list) }}
{% endmacro %}


{# A stem that is cut ends in its hash, so names stay distinct. #}
{% macro _cut_name(stem, room) %}
  {% for length in range(stem | length, 0, -1) %}
    {% set name = stem if loop.first else stem[:length] ~ '_' ~ local_md5(stem)[:8] %}
    {% set escaped = name | urlencode %}
    {% if escaped | length - 2 * escaped.count('%') <= room %}
      {{ return(name) }}
    {% endif %}
  {% endfor %}
{% endmacro %}


{# Notes the names that the schema of `relation` has now, for `_was_listed`. #}
{% macro _note_names_beside(relation) %}
  {% set names = sluice._names_beside(relation) | map('lower') | list %}
  {% do sluice._remember('names:' ~ sluice._location(relation), dict(zip(names, names) | list)) %}
{% endmacro %}


{# `_own_companion`, for a kind of table that no write of this run has made. #}
{% macro _earlier_companion(relation, kind) %}
  {{ return(none if sluice._was_listed(sluice._companion(relation, kind)) is false else sluice._own_companion(relation, kind)) }}
{% endmacro %}


{# Whether a relation is among the names of its schema at the start of the run, or none if those were not noted. #}
{% macro _was_listed(relation) %}
  {% set names = sluice._recall('names:' ~ sluice._location(relation)) %}
  {{ return(none if names is none else relation.identifier | lower in names) }}
{% endmacro %}


{% macro _is_there(relation) %}
  {% set listed = sluice._was_listed(relation) %}
  {{ return((sluice._existing(relation) is not none) if listed is none else listed) }}
{% endmacro %}


{# For a table that the start of the run makes after it has noted those names. #}
{% macro _note_listed(relation) %}
  {% do (sluice._recall('names:' ~ sluice._location(relation)) or {}).update({relation.identifier | lower: true}) %}
{% endmacro %}
