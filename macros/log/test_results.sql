{# With the var `sluice_log_tests`, the results of ordinary tests and of source freshness go into the log as well. The
   messages of dbt and of the engine stay out, since they can quote a row. #}
{% macro _test_events(results) %}
  {% set events = [] %}
  {% for result in results %}
    {% set id, status = result.id, result.status %}
    {% if status in ['pass', 'warn', 'fail', 'error', 'runtime error'] %}
      {% set event = sluice._test_event(graph.nodes[id], result) if id.startswith('test.')
        else sluice._freshness_event(graph.sources[id], result) if id.startswith('source.') else none %}
      {% do events.extend([dict(event, status=status, invocation_id=invocation_id)] if event else []) %}
    {% endif %}
  {% endfor %}
  {{ return(events) }}
{% endmacro %}


{% macro _logs_tests() %}
  {{ return(sluice._switch('sluice_log_tests') and sluice._can_log_tests()) }}
{% endmacro %}


{# A test goes by the model or the source that it tests, or by itself if it reads several. A rule's test only repeats
   the gate's verdict, which the log has, unless it measured an age anew. #}
{% macro _test_event(node, result) %}
  {% set test = sluice._test_of(node.unique_id) %}
  {% set message = sluice._recall('told:' ~ node.unique_id) %}
  {% set tested = sluice._owner_of(node) %}
  {% if test.enforced and not (message and test.measure.get('ages') and not sluice._tickets_of(tested)) %}
    {{ return(none) }}
  {% endif %}
  {% set owner_id = tested if tested != test.id else sluice._tested_parent(node, test) %}
  {% set owner = graph.nodes.get(owner_id) or graph.sources.get(owner_id) or {} %}
  {{ return({
    'event_type': 'test', 'node_id': owner_id or test.id, 'dataset': owner.get('name'), 'name': test.name, 'test_id': test.id,
    'condition': test.arguments.get('condition') if test.type == 'sluice.expect' else test.written,
    'failed_records': result.failures, 'message': message, 'location': sluice._location(owner) or none,
  }) }}
{% endmacro %}


{# dbt attaches a source's test to nothing, but names the source in its `model` argument. #}
{% macro _tested_parent(node, test) %}
  {% set call = (node.get('test_metadata') or {}).get('kwargs', {}).get('model', '') %}
  {% for id in test.parents if id in graph.sources %}
    {% if "'" ~ graph.sources[id].source_name ~ "', '" ~ graph.sources[id].name ~ "'" in call %}
      {{ return(id) }}
    {% endif %}
  {% endfor %}
  {{ return(test.parents[0] if test.parents | length == 1 else none) }}
{% endmacro %}


{% macro _freshness_event(source, result) %}
  {{ return({
    'event_type': 'freshness', 'node_id': source.unique_id, 'dataset': source.name,
    'name': source.name, 'location': sluice._location(source),
  }) }}
{% endmacro %}


{% macro _can_log_tests() %}
  {% if sluice._unknown_adapter() %}
    {% do sluice._refuse([sluice._unknown_adapter() ~ ', so it can keep no log. Remove the var sluice_log_tests.']) %}
  {% endif %}
  {{ return(true) }}
{% endmacro %}
