{# What dbt-bigquery's materializations do with a model's config. #}

{% macro _bigquery_ungated_config(config) %}
  {% set partitioning = config.get('partition_by') %}
  {% if partitioning is mapping and partitioning.get('time_ingestion_partitioning') %}
    {{ return("with `time_ingestion_partitioning` the adapter rewrites the model's query, and its write does not pass the gate.") }}
  {% elif config.get('require_partition_filter') %}
    {{ return('with `require_partition_filter` BigQuery refuses the queries by which sluice checks the whole table.') }}
  {% elif config.get('catalog_name') or config.get('catalog') or config.get('table_format') | lower == 'iceberg' %}
    {{ return('sluice does not gate an Iceberg table, or one with a `catalog_name`, on BigQuery.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# A microbatch is an `insert_overwrite`. That replaces the listed `partitions`, or else those that its rows are in,
   but never the one for NULL. #}
{% macro _bigquery_strategy_facts(name, config, key) %}
  {% if name not in ['insert_overwrite', 'microbatch'] %}
    {{ return({'name': 'merge', 'partitions': [], 'null_keys_match': sluice._dbts_merge_matches_nulls(config)}) }}
  {% endif %}
  {% set partitioning, listed = adapter.parse_partition_by(config.get('partition_by')), config.get('partitions') %}
  {% set partition = partitioning.render_wrapped() if partitioning else 'null' %}
  {{ return({
    'name': 'insert_overwrite',
    'null_keys_match': false,
    'partitions': [] if listed else [partition],
    'range': partition ~ ' in (' ~ listed | join(', ') ~ ')' if listed else none,
  }) }}
{% endmacro %}


{% macro _bigquery_query_preamble(query) %}
  {% set partitioning = adapter.parse_partition_by(config.get('partition_by')) %}
  {% set declares = partitioning and config.get('materialized') == 'incremental' %}
  {% set declaration = declare_dbt_max_partition(this, partitioning, query) | trim if declares else '' %}
  {{ return([declaration, sluice._sql_header()] | select | join('\n')) }}
{% endmacro %}


{# The adapter drops through the API, where no macro can step in. #}
{% macro _bigquery_drops_first(node, existing) %}
  {% set config = node.config %}
  {% set refreshes = sluice._is_refreshed_in_full(node) %}
  {% if node.resource_type != 'model' or (config.materialized == 'view' and (existing.is_view or not refreshes)) %}
    {{ return(none) }}
  {% elif config.materialized == 'view' or not existing.is_table %}
    {{ return('it is changing from a ' ~ existing.type ~ ' to a ' ~ ('view' if config.materialized == 'view' else 'table')) }}
  {% endif %}
  {% set rebuilt = config.materialized == 'table' or refreshes %}
  {% set partitioning = adapter.parse_partition_by(config.get('partition_by')) %}
  {% if rebuilt and not adapter.is_replaceable(existing, partitioning, config.get('cluster_by')) %}
    {{ return('its partitioning or its clustering is changing') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}
