{% macro lakeflow_events(relation, event_log=none) %}
  {% if not execute %}
    {{ return(relation) }}
  {% elif not sluice._native_materializations() %}
    {% do sluice._refuse(['lakeflow_events reads the event log of a Databricks pipeline, which this adapter does not have. '
      ~ 'Enable the model for Databricks only.']) %}
  {% elif relation is string or not relation.schema or relation.is_cte %}
    {% do sluice._refuse(['lakeflow_events was given ' ~ relation ~ '. Give it the ref or the source of a streaming table or a '
      ~ "materialized view, as in lakeflow_events(ref('tickets'))."]) %}
  {% endif %}
  {% set node = sluice._model_at(relation) %}
  {% set source = event_log or 'event_log(table(' ~ sluice._unfiltered(relation) ~ '))' %}
  {# What dbt creates has a pipeline to itself. Any other log may tell of many tables. #}
  {% set alone = not event_log and node and sluice._is_native(node) %}
  {% set common = {
    'event_time': 'event_time', 'invocation_id': 'update_id', 'outcome': 'outcome', 'run_mode': "'lakeflow'",
    'dataset': sluice._literal(node.name if node else relation.identifier), 'node_id': sluice._literal(node.unique_id) if node else 'null',
    'location': sluice._literal(sluice._location(relation)),
  } %}
  {% set sql -%}
(
with progress as (
{{ sluice._flow_progress(source, none if alone else relation) }}
)
{{ sluice._as_log_rows(sluice._written_updates(), dict(common, event_type="'write'", input_records='output + dropped',
  output_records='output', dropped_records='dropped', quarantined_records='0', warned_records='warned')) }}
union all
{{ sluice._as_log_rows(sluice._stopped_updates(), dict(common, event_type="'write'", output_records='0')) }}
union all
{{ sluice._as_log_rows(sluice._expectation_sums(), dict(common, event_type="'rule'", name='name', passed_records='passed',
  failed_records='failed', status="case when failed > 0 then 'warn' else 'pass' end")) }}
)
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# The model that is stored as `relation`, here or in the deferred environment, or none. #}
{% macro _model_at(relation) %}
  {% set wanted = [relation.database, relation.schema, relation.identifier] | join('.') | lower %}
  {% for node in graph.nodes.values() if node.resource_type == 'model' and node.alias | lower == relation.identifier | lower %}
    {% for place in [node, node.get('defer_relation')]
      if place and [place.database, place.schema, place.alias] | join('.') | lower == wanted %}
      {{ return(node) }}
    {% endfor %}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
