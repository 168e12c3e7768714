{# dbt takes a key that a snapshot's query lacks for a hard delete. A withheld key is not gone, so the changes that dbt
   has worked out are filtered. Keys are compared by dbt's own macros, and so just as the snapshot compares them. #}

{# The query `changes` of a snapshot with this `strategy`, without the deletions of withheld keys. Those are the end of
   the key's current version and, under `new_record`, the record of its deletion. #}
{% macro _without_false_deletes(write, strategy, judgement, changes) %}
  {% if not judgement.counts.dropped or not (strategy.get('invalidate_hard_deletes') or strategy.get('hard_deletes') == 'new_record') %}
    {{ return(changes) }}
  {% endif %}
  {% set key, version = strategy.unique_key, sluice._snapshot_columns(write.node).dbt_scd_id %}
  {% set withheld -%}
    (select distinct {{ dbt.unique_key_fields(key) }}, 1 as _sluice__found
      from {{ judgement.rows }} as _sluice_judged where _sluice__fate is not null)
  {%- endset %}
  {% set records_deletions = strategy.get('hard_deletes') == 'new_record' %}
  {% set sql -%}
select _sluice_changed.*
from (
{{ changes }}
) as _sluice_changed
left join (
  select distinct _sluice_stored.{{ version }} as _sluice__version
  from (select {{ version }}, {{ dbt.unique_key_fields(key) }} from {{ write.relation }}) as _sluice_stored
  join {{ withheld }} as _sluice_withheld on {{ dbt.unique_key_join_on(key, '_sluice_stored', '_sluice_withheld') }}
) as _sluice_spared on _sluice_changed.dbt_change_type = 'delete' and _sluice_changed.{{ version }} = _sluice__version
  {%- if records_deletions %}
left join {{ withheld }} as _sluice_withheld
  on _sluice_changed.dbt_change_type = 'insert' and {{ sluice._is_deletion_record(write.node, '_sluice_changed.') }}
  and {{ dbt.unique_key_join_on(key, '_sluice_changed', '_sluice_withheld') }}
  {%- endif %}
where _sluice__version is null{{ ' and _sluice__found is null' if records_deletions }}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# For a snapshot dbt asks for a query, in front of which nothing can stand. #}
{% macro _snapshot_query(write, judgement, holding, call) %}
  {% do sluice._run_all(holding.before) %}
  {% set query = sluice._hand_on(call, judgement.written) %}
  {{ return(sluice._without_false_deletes(write, call.before[0], judgement, query) if write.mode == 'incremental' else query) }}
{% endmacro %}
