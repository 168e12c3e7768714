{# dbt takes a key that a snapshot's query lacks for a hard delete. A key that is withheld, here or upstream, is not gone. So the
   changes that dbt has worked out are filtered. #}

{# For a snapshot dbt asks for a query, in front of which nothing can stand. #}
{% macro _snapshot_query(write, judgement, holding, call) %}
  {% do sluice._run_all(holding.before) %}
  {% set query = sluice._hand_on(call, judgement.written) %}
  {{ return(sluice._without_false_deletes(write, holding.spared, query) if holding.spared else query) }}
{% endmacro %}


{# The query `changes` without the deletions of the `spared` keys. Those are the end of the key's current version and, under
   `new_record`, the record of its deletion. #}
{% macro _without_false_deletes(write, spared, changes) -%}
{%- set version = sluice._snapshot_columns(write.node).dbt_scd_id -%}
select _sluice_changed.*
from (
{{ changes }}
) as _sluice_changed
left join (
  select distinct _sluice__version from {{ spared }} as _sluice_spared
) as _sluice_ended on dbt_change_type = 'delete' and {{ version }} = _sluice__version
{%- if write.node.config.get('hard_deletes') == 'new_record' %}
left join (select distinct _sluice__key from {{ spared }} as _sluice_spared) as _sluice_deleted
  on dbt_change_type = 'insert' and {{ sluice._is_deletion_record(write.node) }}
  and {{ sluice._key_text(write.strategy.key, true) }} = _sluice__key
where _sluice__key is null and _sluice__version is null
{%- else %}
where _sluice__version is null
{%- endif %}
{%- endmacro %}
