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
  {% set log_table = sluice._event_log() %}
  {% if sluice._node_stored_as(log_table) %}
    {% do sluice._refuse(['The ' ~ sluice._node_stored_as(log_table) ~ " has the name of sluice's event log. Give it another "
      ~ 'alias, or set the var sluice_schema to keep the log in another schema.']) %}
  {% endif %}
  {% set present = sluice._present_log_columns() %}
  {% set missing = [] %}
  {% for name, type in sluice._log_columns().items() if name not in (present or []) %}
    {% do missing.append(sluice._quoted_id(name) ~ ' ' ~ type) %}
  {% endfor %}
  {% if not present %}
    {% do sluice._create_if_missing(log_table, missing) %}
    {% do sluice._note_made(log_table) %}
  {% elif missing %}
    {% do sluice._add_columns(log_table, missing) %}
  {% endif %}
  {% do sluice._remember('log_columns', sluice._log_columns() | list) %}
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
  {% set location = sluice._literal(sluice._location(sluice._readable_relation(node))) %}
  {{ return('node_id = ' ~ sluice._literal(node.unique_id) ~ ' and coalesce(location, ' ~ location ~ ') = ' ~ location) }}
{% endmacro %}


{# The statement that appends events, each a dict of some of the log's columns. #}
{% macro _append_events_sql(events) %}
  {% set columns = sluice._log_columns() %}
  {% set rows, literals = [], {} %}
  {% for event in events %}
    {% set values = [] %}
    {% for name, type in columns.items() %}
      {% set value = event.get(name) %}
      {% if value is none or value is undefined %}
        {% do values.append('null') %}
      {% elif type == 'bigint' %}
        {% do values.append(value | round | int) %}
      {% else %}
        {# The events of one write have most of their texts in common. #}
        {% set key = name ~ ':' ~ value %}
        {% if key not in literals %}
          {% do literals.update({key: sluice._timestamp(value) if type == 'timestamp' else sluice._literal(value)}) %}
        {% endif %}
        {% do values.append(literals[key]) %}
      {% endif %}
    {% endfor %}
    {% do rows.append('(' ~ values | join(', ') ~ ')') %}
  {% endfor %}
  {% set names = sluice._quoted_ids(columns | list) | join(', ') %}
  {{ return('insert into ' ~ sluice._event_log() ~ ' (' ~ names ~ ')\nvalues\n' ~ rows | join(',\n')) }}
{% endmacro %}


{# Logs events outside any write, in one statement. #}
{% macro _log_events(events) %}
  {% if events %}
    {% do sluice._prepare_log() %}
    {% do sluice._run(sluice._append_events_sql(events)) %}
    {% do sluice._commit() %}
  {% endif %}
{% endmacro %}
