{# How the adapter carries out a model's incremental strategy. sluice relies on these facts only to choose what to
   withhold and what to leave held. A test result never rests on them.
     name                 the strategy that runs, such as `merge` for a microbatch that merges
     null_keys_match      whether a key with a NULL in it replaces an equal one
     partitions           for `insert_overwrite`, the columns by which it replaces. With none, and no `range`, it replaces all rows
     range                for `insert_overwrite`, SQL for the rows that it replaces whatever it writes, or none
     predicates_skip      whether a row of the batch that does not meet the predicates is left unwritten #}
{% macro _adapter_strategy(config, key) %}
  {% set name = config.get('incremental_strategy') or 'default' %}
  {% set usual = {
    'name': 'delete+insert' if name == 'default' else name,
    'null_keys_match': false,
    'partitions': sluice._as_list(config.get('partition_by')) if name == 'insert_overwrite' else [],
    'range': none,
    'predicates_skip': false,
  } %}
  {% set own = sluice._engine().strategy_facts %}
  {{ return(dict(usual, **sluice[own](name, config, key)) if own else usual) }}
{% endmacro %}


{# dbt's own merge compares a lone key with `equals`, which a behaviour flag changes. #}
{% macro _dbts_merge_matches_nulls(config) %}
  {% set by_equals = config.get('unique_key') is string and dbt.equals is defined %}
  {{ return(by_equals and modules.re.sub('[\\s()]', '', dbt.equals('a', 'b')) != 'a=b') }}
{% endmacro %}
