{# Which of the keys that a snapshot's query lacks are only withheld. A key is, if a withheld row has it, or if a row whose key
   breaks a rule is equal to its current version in all else. Where a withheld row may be any key, the snapshot stops. #}

{# Those keys, each with its `_sluice__version` and its `_sluice__key`, to put after `from`. It is none if no row is withheld. #}
{% macro _spared_keys(write, rules, stage, judgement) %}
  {% if write.mode != 'incremental' or not sluice._records_deletions(write.node) %}
    {{ return(none) }}
  {% endif %}
  {% set upstream = sluice._withheld_upstream(write, stage, judgement) %}
  {% set sources = ([sluice._withheld_here(write, rules, stage, judgement)] if judgement.counts.dropped else []) + upstream %}
  {% if not sources %}
    {{ return(none) }}
  {% endif %}
  {% set missing, override = sluice._new_stage(write, 'missing'), sluice._override().rules.get('') %}
  {% set storing = sluice._try_cast_setup()
    + sluice._create_stage_sql(missing, sluice._missing_keys_sql(write, stage, judgement, sources)) %}
  {% set unexplained = sluice._count_rows('(select * from ' ~ missing ~ ' where not _sluice__spared)', storing) %}
  {% set doubted = sluice._doubted_sources(write, stage, sources, missing) if unexplained and override != 'warn' else [] %}
  {% if doubted and override == 'quarantine' %}
    {% do sluice._say(write.node.name, none, 'it records no deletion in this run, because of sluice_override. Correct or discard the '
      ~ 'rows that are held from ' ~ doubted | join(', ') ~ ' before the next.') %}
    {{ return(missing) }}
  {% elif doubted %}
    {% do sluice._fail('sluice stopped the snapshot ' ~ write.node.name ~ '. Its query lacks ' ~ sluice._amount(unexplained, 'key')
      ~ ' that it would record as deleted, and sluice cannot tell those from the rows that ' ~ doubted | join(', ') ~ ' has withheld.'
      ~ '\nNothing was written. Next: correct or discard those rows, and run the snapshot again.'
      ~ "\nTo write its other changes and record no deletion, add: --vars '{sluice_override: quarantine}'"
      ~ "\nTo record the deletions, run it alone with: --vars '{sluice_override: warn}'") %}
  {% endif %}
  {{ return('(select * from ' ~ missing ~ ' where _sluice__spared)') }}
{% endmacro %}


{# A source of withheld rows has the `name` of its model, and:
     rows, columns   if they have the snapshot's key. Otherwise none, and any of them may be any key
     trusted         whether that key is known to be the snapshot's
     stray           SQL for a row whose key breaks a rule, and `new` for one that no earlier run has met
     moved           a query for the keys that corrections give to some of them, or none #}
{% macro _withheld_here(write, rules, stage, judgement) %}
  {{ return({
    'name': write.node.name, 'rows': '(select * from ' ~ judgement.rows ~ ' where _sluice__fate is not null)', 'columns': stage.columns,
    'trusted': true, 'stray': sluice._breaks_any(sluice._rules_on_key(write, rules, stage.columns)), 'new': 'not _sluice__old',
    'moved': 'select _sluice__moved from ' ~ judgement.rows ~ ' where _sluice__moved is not null' if judgement.amended else none,
  }) }}
{% endmacro %}


{% macro _rules_on_key(write, rules, columns) %}
  {% set key, found = sluice._columns_in(write.strategy.key | join(' '), columns), [] %}
  {% for rule in rules if rule.kind in ['row', 'orphans'] and sluice._columns_read_by([rule], key) %}
    {% do found.append(rule) %}
  {% endfor %}
  {{ return(found) }}
{% endmacro %}


{# The models upstream that hold rows, or dropped some in their last write. A view drops rows whenever it is read. #}
{% macro _withheld_upstream(write, stage, judgement) %}
  {% set models, quarantines, queries = sluice._withholding_ancestors(write.node), {}, [] %}
  {% for node in models %}
    {% set quarantine = sluice._own_companion(sluice._readable_relation(node), 'quarantine') %}
    {% do quarantines.update({node.unique_id: quarantine}) %}
    {% do queries.append('select ' ~ sluice._literal(node.unique_id) ~ " as node_id, 'held' as how, count(*) as found from " ~ quarantine)
      if quarantine %}
  {% endfor %}
  {% set events, sources = sluice._logged_events() if models else none, [] %}
  {% do queries.append(sluice._last_dropped_sql(events, models)) if events %}
  {% set found = sluice._fetch(queries | join('\nunion all\n')) | selectattr('found') | list if queries else [] %}
  {% for node in models %}
    {% set ways = found | selectattr('node_id', 'equalto', node.unique_id) | map(attribute='how') | list %}
    {% set dropping = sluice._tests_of(node) | selectattr('enforced') | rejectattr('defaulted') | selectattr('action', 'equalto', 'drop') %}
    {% do sources.append({'name': node.name}) if 'dropped' in ways or (node.config.materialized == 'view' and dropping | list) %}
    {% do sources.append(sluice._held_upstream(write, stage, judgement, node, quarantines[node.unique_id])) if 'held' in ways %}
  {% endfor %}
  {{ return(sources) }}
{% endmacro %}


{% macro _last_dropped_sql(events, nodes) -%}
select node_id, 'dropped' as how, dropped_records - quarantined_records - coalesce(discarded_records, 0) as found
from (
  select *, row_number() over (partition by node_id order by event_time desc) as recency
  from {{ events }} as events
  where event_type = 'write' and outcome = 'written' and ({{ sluice._events_of_any(nodes) }})
) as writes
where recency = 1
{%- endmacro %}


{# A model's key is the snapshot's if it has the same name, and the model has every key that the snapshot is offered. Past a
   join, where that could be chance, it must also have no other. #}
{% macro _held_upstream(write, stage, judgement, node, quarantine) %}
  {% set table = sluice._readable_relation(node) %}
  {% set held, stored = sluice._query_columns('select * from ' ~ quarantine), sluice._query_columns('select * from ' ~ table) %}
  {% set key = sluice._columns_in(write.strategy.key | join(' '), stage.columns) %}
  {% if not key or key | rejectattr('id', 'in', sluice._by_id(held)) | list or key | rejectattr('id', 'in', sluice._by_id(stored)) | list %}
    {{ return({'name': node.name}) }}
  {% endif %}
  {% set columns = sluice._columns_of(quarantine) %}
  {% for column in key if sluice._type_family(column.type) != sluice._type_family(sluice._by_id(columns)[column.id].type) %}
    {{ return({'name': node.name}) }}
  {% endfor %}
  {% set line = [write.node] + sluice._ancestors(write.node) %}
  {% set is_direct = line[:line.index(node)] | map(attribute='depends_on.nodes') | map('length') | max == 1 %}
  {% set offered = '(select * from ' ~ stage.rows ~ ')' %}
  {% set lacking = sluice._count_rows(sluice._without_keys_of(write, offered, table))
    or (not is_direct and sluice._count_rows(sluice._without_keys_of(write, table, offered))) %}
  {% set last_run = 'select max(event_time) from ' ~ sluice._logged_events() ~ ' as events where ' ~ sluice._events_of(write.node)
    ~ " and event_type = 'write' and outcome = 'written'" %}
  {% set rules = sluice._rules_from(sluice._tests_of(node) | selectattr('enforced') | list, node).rules %}
  {{ return({
    'name': node.name, 'rows': quarantine, 'columns': columns, 'trusted': not lacking,
    'stray': sluice._breaks_any(sluice._rules_on_key(write, rules, columns), '_sluice_rules'),
    'new': 'coalesce(_sluice_quarantined_at > (' ~ last_run ~ '), true)' if sluice._logged_events() else 'true',
  }) }}
{% endmacro %}


{# A join that has `<alias>_rows` for a row whose key is that of one of `rows`. NULL equals NULL, since dbt would close the key. #}
{% macro _join_key_of(write, rows, alias) %}
  {% set keys = sluice._replacing_keys(dict(write.strategy, null_keys_match=true)) %}
  {{ return(sluice._join_count(rows ~ ' as _sluice_keyed', 'true', keys, alias)) }}
{% endmacro %}


{% macro _without_keys_of(write, rows, others) %}
  {{ return('(select _sluice_given.* from ' ~ rows ~ ' as _sluice_given\n' ~ sluice._join_key_of(write, others, '_sluice__other')
    ~ '\nwhere _sluice__other_rows is null)') }}
{% endmacro %}


{# The `rows` of a source whose keys break a rule and are none of the snapshot's, and their `comparison` with its versions. #}
{% macro _strays(write, stage, source) %}
  {% set changing = write.strategy.key + [write.node.config.get('updated_at') or ''] %}
  {% set left_out = sluice._columns_in(changing | join(' '), stage.columns) + stage.columns | selectattr('ignored') | list %}
  {% set ids = sluice._by_id(stage.columns | reject('in', left_out) | list) | select('in', sluice._by_id(source.columns)) | list %}
  {% set current = '(select * from ' ~ sluice._current_versions(write.node, write.relation) ~ ')' %}
  {% set broken = '(select * from ' ~ source.rows ~ ' as _sluice_given where ' ~ source.stray ~ ')' %}
  {% set rows = sluice._without_keys_of(write, broken, current) %}
  {% set comparison = sluice._comparison(source.columns, stage.table_columns, ids) %}
  {{ return({'rows': rows, 'earlier': comparison.earlier, 'present': comparison.present if ids else "'none'"}) }}
{% endmacro %}


{# The current versions whose keys no written row has, each with whether it is `_sluice__spared`. #}
{% macro _missing_keys_sql(write, stage, judgement, sources) -%}
{%- set key, keyed = sluice._key_text(write.strategy.key, true), sources | selectattr('rows') | list -%}
{%- set current = '(select * from ' ~ sluice._current_versions(write.node, write.relation) ~ ')' -%}
select {{ sluice._snapshot_columns(write.node).dbt_scd_id }} as _sluice__version, {{ key }} as _sluice__key,
{%- for source in keyed %}
  {{ sluice._strays(write, stage, source).present }} as _sluice__print_{{ loop.index }},
{%- endfor %}
  coalesce(false
{%- for source in keyed %}
  {%- set strays = sluice._strays(write, stage, source) %}
    or _sluice__{{ loop.index }}_rows is not null
    or {{ strays.present }} in (select {{ strays.earlier }} from {{ strays.rows }} as _sluice_strays)
  {%- if source.moved %}
    or {{ sluice._key_text(write.strategy.key, false) }} in ({{ source.moved }})
  {%- endif %}
{%- endfor %}, false) as _sluice__spared
from {{ sluice._without_keys_of(write, current, judgement.left) }} as _sluice_missing
{%- for source in keyed %}
{{ sluice._join_key_of(write, source.rows, '_sluice__' ~ loop.index) }}
{%- endfor %}
{%- endmacro %}


{# The names of the sources that have a row which may be one of the `missing` keys that are not spared. A stray row that an
   earlier run has met cannot be, or that run would have stopped. #}
{% macro _doubted_sources(write, stage, sources, missing) %}
  {% set names = sources | rejectattr('trusted') | map(attribute='name') | list %}
  {% for source in sources | selectattr('rows') %}
    {% set strays, number = sluice._strays(write, stage, source), loop.index %}
    {% set unmatched = '(select * from ' ~ strays.rows ~ ' as _sluice_strays where ' ~ source.new ~ ' and ' ~ strays.earlier
      ~ ' not in (select _sluice__print_' ~ number ~ ' from ' ~ missing ~ '))' %}
    {% do names.append(source.name) if source.trusted and sluice._count_rows(unmatched) %}
  {% endfor %}
  {{ return(names | unique | list) }}
{% endmacro %}
