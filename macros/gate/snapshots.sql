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
      from {{ judgement.rows }} as judged where _sluice__fate is not null)
  {%- endset %}
  {% set records_deletions = strategy.get('hard_deletes') == 'new_record' %}
  {% set sql -%}
select changes.*
from (
{{ changes }}
) as changes
left join (
  select distinct stored.{{ version }} as _sluice__version
  from (select {{ version }}, {{ dbt.unique_key_fields(key) }} from {{ write.relation }}) as stored
  join {{ withheld }} as withheld on {{ dbt.unique_key_join_on(key, 'stored', 'withheld') }}
) as spared on changes.dbt_change_type = 'delete' and changes.{{ version }} = _sluice__version
  {%- if records_deletions %}
left join {{ withheld }} as withheld
  on changes.dbt_change_type = 'insert' and {{ sluice._is_deletion_record(write.node, 'changes.') }}
  and {{ dbt.unique_key_join_on(key, 'changes', 'withheld') }}
  {%- endif %}
where _sluice__version is null{{ ' and _sluice__found is null' if records_deletions }}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
