{% macro _prune(older_than=none, dry_run=false) %}
  {% set cutoff = sluice._utc_text(sluice._cutoff(older_than)) %}
  {% set log_table, only_count = sluice._event_log(), sluice._boolean(dry_run, '`dry_run`') %}
  {% set events = sluice._logged_events() %}
  {% set unneeded = sluice._unneeded_events_sql(events, cutoff) if events else none %}
  {% set rows = sluice._count_rows('(select * from ' ~ log_table ~ ' where ' ~ unneeded ~ ')') if events else 0 %}
  {% if rows and not only_count %}
    {% do sluice._run_all(sluice._delete_sql(log_table, unneeded)) %}
    {% do sluice._commit() %}
  {% endif %}
  {% set what = sluice._amount(rows, 'event') ~ ' from before ' ~ cutoff ~ ' UTC' %}
  {% set lines = [what ~ ' would be removed.' if only_count else 'removed ' ~ what ~ '.'] %}
  {% for relation in sluice._copies_without_a_model() %}
    {% do lines.append(relation ~ ' belongs to no enabled model of this project. Drop it if nobody needs its rows.') %}
  {% endfor %}
  {{ return(sluice._outcome(log_table.identifier, rows, lines)) }}
{% endmacro %}


{# The moment that `older_than` means: a period such as `90 days`, `90d` or {count: 90, period: day}, or a date. #}
{% macro _cutoff(given) %}
  {% set typed = modules.re.findall('^([0-9.]+)\\s*([a-z]+)$', sluice._given_text(given) | lower) %}
  {% set unit = {'h': 'hour', 'd': 'day', 'w': 'week'}.get(typed[0][1], typed[0][1]) if typed else none %}
  {% set seconds = sluice._period_seconds({'count': typed[0][0], 'period': unit} if typed else given) %}
  {% set moment = sluice._moment(given) if seconds is none else [sluice._clock() - seconds, 0] | max %}
  {% if moment is none or moment > sluice._clock() %}
    {% do sluice._refuse(['`older_than` is ' ~ ('missing' if given is none else tojson(given | string))
      ~ '. Write a period such as 90 days, in minutes, hours, days or weeks, or a past date such as 2026-01-31.']) %}
  {% endif %}
  {{ return(moment) }}
{% endmacro %}


{# SQL for the events from before `cutoff` that nothing reads any more. These stay:
     - each model's latest write of each outcome, with its verdicts, and each test's latest result;
     - its latest count of held rows, and the build that last followed one with another outcome, from which it was mended;
     - the latest write of each batch that was ever blocked or failed;
     - the `write` rows of models that a test compares with their history;
     - when a quarantine gained or lost a column, or moved, and how far released rows have come;
     - the events of other projects that share the log. #}
{% macro _unneeded_events_sql(events, cutoff) %}
  {% set packages, watched = {project_name: true}, [''] %}
  {% for node in graph.nodes.values() %}
    {% do packages.update({node.package_name: true}) %}
  {% endfor %}
  {% for id in sluice._index().concerned %}
    {% for test in sluice._tests_of(graph.nodes[id]) if test.measure.get('needs_log') %}
      {% do watched.append(id) %}
    {% endfor %}
  {% endfor %}
  {% set run = "coalesce(node_id, '') || ' ' || invocation_id" %}
  {% set old = 'event_time < ' ~ sluice._timestamp(cutoff) %}
  {% set is_a_build, ending = "event_type in ('write', 'built', 'unbuilt')", "coalesce(outcome, 'written')" %}
  {% set latest %}
    select distinct {{ run }} as run
    from (
      select *, row_number() over (
        partition by event_type, node_id, name, outcome, location,
          is_a_turn, held_records is null, coalesce(released_records, 0) > 0, stopped_batch
        order by event_time desc
      ) as recency
      from (
        select *, {{ is_a_build }} and {{ ending }} <> coalesce(
          lag({{ ending }}) over (partition by node_id, location, {{ is_a_build }} order by event_time), {{ ending }}
        ) as is_a_turn,
        case when max(case when outcome <> 'written' then 1 end) over (partition by node_id, location, batch_id) = 1 then batch_id end
          as stopped_batch
        from {{ events }} as events
        where event_type in ('write', 'built', 'unbuilt', 'held', 'passed_on', 'test', 'freshness', 'digest')
      ) as events
    ) as events
    where recency = 1 and invocation_id in (select invocation_id from {{ events }} as events where {{ old }})
  {% endset %}
  {% set sql -%}
{{ old }}
  and event_type not in ('column', 'excluded', 'moved', 'release', 'read_whole', 'caught_up', 'ungated')
  and {{ run }} not in ({{ sluice._literals([''] + sluice._fetch(latest) | map(attribute='run') | list) }})
  and not (event_type = 'write' and node_id in ({{ sluice._literals(watched) }}))
  and (node_id is null or {{ dbt.split_part('node_id', "'.'", 2) | trim }} in ({{ sluice._literals(packages | list) }}))
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# The tables that sluice made in the schemas that the project uses, and that are no present model's. #}
{% macro _copies_without_a_model() %}
  {% set schemas, owned, found = {}, {}, [] %}
  {% for node in sluice._stored_nodes() %}
    {% for kind in sluice._companion_kinds() %}
      {% set copy = sluice._companion(sluice._node_relation(node), kind) %}
      {% do schemas.update({sluice._location(copy): copy}) %}
      {% do owned.update({sluice._path_of(copy): true}) %}
    {% endfor %}
  {% endfor %}
  {% set ending = '__(' ~ sluice._companion_kinds() | join('|') ~ ')$' %}
  {% for copy in schemas | dictsort | map('last') if adapter.check_schema_exists(copy.database, copy.schema) %}
    {% for name in sluice._names_beside(copy) | sort if modules.re.search(ending, name) %}
      {% set relation = sluice._existing(copy.incorporate(path={'identifier': name})) %}
      {% if relation and sluice._path_of(relation) not in owned and not sluice._node_stored_as(relation) %}
        {% set columns = sluice._quarantine_columns(relation) %}
        {% do found.extend([relation] if sluice._has_held_shape(columns) or sluice._has_metrics_shape(columns) else []) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}
