{% macro _event_log() %}
  {% set schema = (var('sluice_schema', none) or '') | trim or target.schema %}
  {{ return(api.Relation.create(database=target.database or none, schema=schema, identifier='sluice_event_log', type='table')) }}
{% endmacro %}


{# The one definition of the log's columns. A new one goes at the end, and older logs get it when next written. #}
{% macro _log_columns() %}
  {% set text = dbt.type_string() %}
  {{ return({
    'event_time': 'timestamp',
    'invocation_id': text,
    'event_type': text,
    'dataset': text,
    'node_id': text,
    'batch_id': text,
    'outcome': text,
    'name': text,
    'condition': text,
    'predicate_hash': text,
    'action': text,
    'passed_records': 'bigint',
    'failed_records': 'bigint',
    'status': text,
    'input_records': 'bigint',
    'output_records': 'bigint',
    'dropped_records': 'bigint',
    'quarantined_records': 'bigint',
    'warned_records': 'bigint',
    'write_mode': text,
    'run_mode': text,
    'test_id': text,
    'test_failures': 'bigint',
    'tied_records': 'bigint',
    'message': text,
    'location': text,
    'released_records': 'bigint',
    'corrected_records': 'bigint',
    'accepted_records': 'bigint',
    'discarded_records': 'bigint',
    'held_again_records': 'bigint',
    'blocks_at': text,
  }) }}
{% endmacro %}


{# The names of the columns that the log has, or none if there is no log. A table of that name may be a user's own. #}
{% macro _present_log_columns() %}
  {% set log_table = sluice._event_log() %}
  {% if not sluice._existing(log_table) %}
    {{ return(none) }}
  {% endif %}
  {% set names = sluice._recall('log_columns') or sluice._columns_of(log_table) | map(attribute='name') | map('lower') | list %}
  {% if ['event_type', 'invocation_id', 'predicate_hash'] | reject('in', names) | list %}
    {% do sluice._refuse([log_table ~ " is not sluice's event log, so sluice leaves it alone. Rename it, or set the var "
      ~ 'sluice_schema to keep the log in another schema.']) %}
  {% endif %}
  {{ return(sluice._remember('log_columns', names)) }}
{% endmacro %}


{# Creates the log, or adds the columns that it lacks. #}
{% macro _prepare_log() %}
  {% set names = sluice._log_columns() | list %}
  {% set present = none if sluice._node_stored_as(sluice._event_log()) else sluice._present_log_columns() %}
  {% do sluice._complete_log(present or []) if names | reject('in', present or []) | list %}
  {% do sluice._remember('log_columns', names) %}
{% endmacro %}


{# The log to select from, with all of today's columns even if no build has added them yet, or none if there is none. #}
{% macro _logged_events() %}
  {% set present = sluice._present_log_columns() %}
  {% if not present %}
    {{ return(none) }}
  {% endif %}
  {% set absent = [] %}
  {% for name, type in sluice._log_columns().items() if name not in present %}
    {% do absent.append('cast(null as ' ~ type ~ ') as ' ~ sluice._quoted_id(name)) %}
  {% endfor %}
  {{ return('(select *, ' ~ absent | join(', ') ~ ' from ' ~ sluice._event_log() ~ ')' if absent else sluice._event_log()) }}
{% endmacro %}


{# SQL for the events of a node in the place where this run reads it. Targets can share a log. An event with no
   location may be any target's. #}
{% macro _events_of(node) %}
  {{ return(sluice._events_of_any([node])) }}
{% endmacro %}


{# The statement that appends events of one moment, each a dict of some of the log's columns. #}
{% macro _append_events_sql(stamp, events) %}
  {% set names = (sluice._log_columns() | list) | reject('equalto', 'event_time') | list %}
  {% set blank, time = dict(zip(names, [none] * names | length) | list), sluice._timestamp(stamp) %}
  {% set sql -%}
insert into {{ sluice._event_log() }} ({{ sluice._quoted_ids(['event_time'] + blank | list) | join(', ') }})
values
  {%- for event in events %}
({{ time }}, {{ sluice._literals(dict(blank, **event).values() | list) }}){{ ',' if not loop.last }}
  {%- endfor %}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# Logs events outside any write, in one statement. #}
{% macro _log_events(events) %}
  {% if events %}
    {% do sluice._prepare_log() %}
    {% do sluice._run(sluice._append_events_sql(sluice._now(), events)) %}
    {% do sluice._commit() %}
  {% endif %}
{% endmacro %}


{% macro _complete_log(present) %}
  {% set log_table, missing = sluice._event_log(), [] %}
  {% if sluice._node_stored_as(log_table) %}
    {% do sluice._refuse(['The ' ~ sluice._node_stored_as(log_table) ~ " has the name of sluice's event log. Give it another "
      ~ 'alias, or set the var sluice_schema to keep the log in another schema.']) %}
  {% endif %}
  {% for name, type in sluice._log_columns().items() if name not in present %}
    {% do missing.append(sluice._quoted_id(name) ~ ' ' ~ type) %}
  {% endfor %}
  {% if present %}
    {% do sluice._add_columns(log_table, missing) %}
  {% else %}
    {% do sluice._create_if_missing(log_table, missing) %}
    {% do sluice._note_made(log_table) %}
  {% endif %}
{% endmacro %}


{# The same for several nodes, to put in brackets. #}
{% macro _events_of_any(nodes) %}
  {% set by_location, ways = {}, [] %}
  {% for node in nodes %}
    {% set location = sluice._location(sluice._readable_relation(node)) %}
    {% do by_location.update({location: (by_location[location] or []) + [node.unique_id]}) %}
  {% endfor %}
  {% for location, ids in by_location.items() %}
    {% set here = sluice._literal(location) %}
    {% do ways.append('node_id in (' ~ sluice._literals(ids) ~ ') and coalesce(location, ' ~ here ~ ') = ' ~ here) %}
  {% endfor %}
  {{ return(ways | join(' or ')) }}
{% endmacro %}
