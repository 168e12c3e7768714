{# The models that may have missed released rows. docs/guides/pipeline.md defines `behind`. #}

{# Whether the running model, which is incremental and has a table, would gain late rows by reading everything now. #}
{% macro _has_to_catch_up(node) %}
  {% set id = node.unique_id %}
  {% if sluice._reads_late_rows(node) or sluice._unknown_adapter() %}
    {{ return(false) }}
  {% endif %}
  {% set waits = sluice._waits(id, sluice._late_rows(sluice._reached([id], sluice._pipeline().parents))) %}
  {% do sluice._refuse(sluice._problems_about(node, [sluice._null_key_problem(node)])) if waits %}
  {{ return(waits) }}
{% endmacro %}


{% macro _null_key_problem(node) %}
  {% set strategy = sluice._strategy(node) %}
  {% if strategy.replaces_range or strategy.null_keys_match %}
    {{ return(none) }}
  {% endif %}
  {% set rows = sluice._count_rows('(select 1 as found from ' ~ this ~ ' where ' ~ strategy.key | join(' is null or ') ~ ' is null)') %}
  {{ return('it is behind, and reading everything would double the ' ~ sluice._amount(rows, 'row') ~ ' whose `unique_key` is NULL. '
    ~ 'Build it with --full-refresh, and give every row a key.' if rows else none) }}
{% endmacro %}


{# After the write of a model that has caught up. A merge removes no row, such as a total for the customers that were missing.
   Nor may sluice, since a table can keep rows that its source has lost. #}
{% macro _mention_outdated_rows(node) %}
  {% set strategy = sluice._strategy(node) %}
  {% set key = strategy.replaced_by %}
  {% if not key or key != strategy.key or node.language != 'sql' or sluice._runs_other_sql(node) or sluice._trial_run() %}
    {{ return(none) }}
  {% endif %}
  {% set sql -%}
(
  select 1 as found
  from {{ this }} as _sluice_stored
  left join (
    select distinct {% for term in key %}{{ term }} as _sluice__{{ loop.index }}, {% endfor %}1 as _sluice__returned from (
{{ sluice._without_final_semicolon(compiled_code) }}
    ) as _sluice_offered
  ) as _sluice_offered on true{% for term in key %} and {{ sluice._equal(term, '_sluice__' ~ loop.index, false) }}{% endfor %}
  where _sluice__returned is null{% for term in key %} and ({{ term }}) is not null{% endfor %}
)
  {%- endset %}
  {% set rows = sluice._count_rows(sql) %}
  {% do sluice._say(node.name, none, 'it has caught up, but keeps ' ~ sluice._amount(rows, 'row') ~ ' that its query no longer returns. '
    ~ 'If those stood in for held rows, its totals are wrong, so build it with --full-refresh.') if rows %}
{% endmacro %}


{# For the end of a run: logs the models that have caught up, and names those that are behind. #}
{% macro _follow_released_rows(results) %}
  {% set pipeline = sluice._pipeline() %}
  {% set succeeded = results | selectattr('status', 'equalto', 'success') | map(attribute='id') %}
  {% set built = succeeded | select('in', pipeline.followed) | list %}
  {% if sluice._may_have_moved_rows(built) %}
    {# A project's own materialization may not have told when it was done. #}
    {% for id in built if not sluice._recall('built:' ~ id) %}
      {% do sluice._remember('built:' ~ id, modules.datetime.datetime.now(modules.pytz.utc)) %}
    {% endfor %}
    {% set late = sluice._late_rows(built) %}
    {% do sluice._log_events(late.events) %}
    {% do sluice._commit() %}
    {% do sluice._name_those_behind(late) %}
  {% endif %}
{% endmacro %}


{# Whether the log is worth a query after a run that `built` these models. #}
{% macro _may_have_moved_rows(built) %}
  {% for id in sluice._pipeline().followed if sluice._recall('released:' ~ id) or sluice._recall('behind:' ~ id) %}
    {{ return(true) }}
  {% endfor %}
  {% set whole, ungated = [], [] %}
  {% for id in built %}
    {% do whole.append(id) if sluice._reads_everything(graph.nodes[id]) %}
    {% do ungated.append(id) if id in sluice._pipeline().feeding and not sluice._has_rules(id) %}
  {% endfor %}
  {% set upstream = sluice._reached(whole, sluice._pipeline().parents) | list %}
  {# A look into dbt's cache is slow, so models without tests are tried only for a full refresh, which is rare. #}
  {% set refreshes = whole | select('in', sluice._pipeline().incremental) | list %}
  {% for id in upstream | select('in', sluice._index().concerned) | list + ungated + (upstream if refreshes else []) %}
    {% if sluice._is_there(sluice._companion(sluice._node_relation(graph.nodes[id]), 'quarantine')) %}
      {{ return(true) }}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{% macro _name_those_behind(late) %}
  {% set pipeline, waiting, behind, after = sluice._pipeline(), [], [], [] %}
  {% for id in sluice._reached(late.arrived | list, pipeline.children, pipeline.stored) if id in pipeline.stored %}
    {% do waiting.append(id) if sluice._waits(id, late) %}
  {% endfor %}
  {% set lacking = sluice._reached(waiting, pipeline.children) %}
  {% for id in pipeline.incremental | sort if (id in waiting or id in lacking) and not sluice._reads_late_rows(graph.nodes[id]) %}
    {% if sluice._existing(sluice._node_relation(graph.nodes[id])) %}
      {% do behind.append(id) %}
      {% do sluice._say(graph.nodes[id].name, none, sluice._how_to_catch_up(graph.nodes[id], late, id in lacking)) %}
    {% endif %}
  {% endfor %}
  {% for id in sluice._reached(behind, pipeline.children) | sort if id not in behind %}
    {% do after.append(graph.nodes[id].name) %}
  {% endfor %}
  {% do log('sluice: the models downstream are behind too: ' ~ after | join(', ') ~ '.', info=true) if after %}
{% endmacro %}


{% macro _how_to_catch_up(node, late, has_to_wait) %}
  {% set releasing, recent = [], [] %}
  {% for id in sluice._reached([node.unique_id], sluice._pipeline().parents) | sort if id in late.released %}
    {% do (recent if late.released[id] > late.read.get(node.unique_id, 0) else releasing).append(graph.nodes[id].name) %}
  {% endfor %}
  {% set cause = 'it is behind, and may lack rows that ' ~ ((recent or releasing) | join(', ') or 'a model upstream') ~ ' released. ' %}
  {% set build = 'Bring the models before it up to date, and then build it' if has_to_wait else 'Build it' %}
  {% if sluice._asks_if_behind(node) %}
    {{ return(cause ~ build ~ ', which reads everything once.') }}
  {% endif %}
  {% set for_good = ' To have it mend itself, filter only if `is_incremental() and not sluice.is_behind()`.' %}
  {{ return(cause ~ build ~ ' with --full-refresh.' ~ ('' if sluice._why_it_cannot_read_again(node) else for_good)) }}
{% endmacro %}
