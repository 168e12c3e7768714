{# What the adapter can do, and where its materializations leave dbt's usual path. #}

{# A sentence if sluice cannot work on this adapter, or else none. #}
{% macro _no_dialect() %}
  {{ return(none if sluice._traits().supported else 'sluice has no dialect for the adapter ' ~ target.type) }}
{% endmacro %}


{% macro _native_materializations() %}
  {{ return(sluice._traits().native_materializations) }}
{% endmacro %}


{# What is wrong with the adapter's version, or none. #}
{% macro _outdated_adapter() %}
  {{ return(adapter.dispatch('outdated_adapter', 'sluice')()) }}
{% endmacro %}

{% macro default__outdated_adapter() %}
  {{ return(none) }}
{% endmacro %}


{# Why the adapter's write of a model with this config would not pass the gate, with what to do instead, or none. #}
{% macro _ungated_config(node) %}
  {{ return(adapter.dispatch('ungated_config', 'sluice')(node.config)) }}
{% endmacro %}

{% macro default__ungated_config(config) %}
  {{ return(none) }}
{% endmacro %}


{# Why dbt will drop a model's `existing` relation before the gate has decided, where sluice cannot put that off, or none. #}
{% macro _dropped_first_because(node, existing) %}
  {{ return(adapter.dispatch('drops_first', 'sluice')(node, existing) if existing else none) }}
{% endmacro %}

{% macro default__drops_first(node, existing) %}
  {{ return(none) }}
{% endmacro %}


{# The statement that makes the `relation` from which an incremental write reads, as the adapter would. #}
{% macro _batch_relation_sql(relation, sql) %}
  {{ return(adapter.dispatch('create_batch_sql', 'sluice')(relation, sql)) }}
{% endmacro %}

{% macro default__create_batch_sql(relation, sql) %}
  {% do sluice._refuse(['A dialect that enters through _batch_at_the_gate needs the macro create_batch_sql.']) %}
{% endmacro %}


{# The content of each of the YAML files at `paths` under the folder `root`, by path. Only an engine that runs inside
   dbt's process can read them. #}
{% macro _local_yaml(root, paths) %}
  {{ return(adapter.dispatch('read_local_yaml', 'sluice')(root, paths) if paths else {}) }}
{% endmacro %}

{% macro default__read_local_yaml(root, paths) %}
  {{ return({}) }}
{% endmacro %}
