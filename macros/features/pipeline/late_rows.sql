{# How far released rows have come. They are late, since a filter downstream may have passed their place. A model *waits* while
   one that it reads has had late rows since it last read everything. When it does that, late rows arrive in it in turn. #}

{# What the log says, brought up to date by the builds of these `ids` in this run. The times are by the id of the model:
     released   when it last released rows of its own
     arrived    when it last did so, or caught up
     read       when it last began to read everything while it waited
     events     what the log has yet to be told #}
{% macro _late_rows(ids) %}
  {% set logged, builds = sluice._logged_releases(), [] %}
  {% set late = {'released': logged.release, 'arrived': dict(logged.caught_up), 'read': logged.read_whole, 'events': []} %}
  {% for id, moment in logged.release.items() %}
    {% do late.arrived.update({id: [moment, late.arrived.get(id, 0)] | max}) %}
  {% endfor %}
  {% for id in ids if sluice._recall('built:' ~ id) %}
    {% do builds.append({'node': graph.nodes[id], 'id': id, 'at': sluice._recall('built:' ~ id).timestamp()}) %}
  {% endfor %}

  {% set built = builds | map(attribute='id') | list %}
  {% for build in builds | sort(attribute='at') %}
    {% set node, id, moments = build.node, build.id, {} %}
    {% if late.arrived and sluice._reads_everything(node) and sluice._waits(id, late) %}
      {# Its parents in this run were built before it. Another run's rows are surely there only if they came before this run. #}
      {% set seen = [run_started_at.timestamp()] + sluice._arrivals(id, late, built) %}
      {% do moments.update({'read_whole': seen | max, 'caught_up': build.at}) %}
      {% do late.read.update({id: seen | max}) %}
    {% endif %}
    {% do moments.update({'ungated': build.at}) if id in logged.write and sluice._lets_go_without_a_gate(node, logged) %}
    {% if 'ungated' in moments or sluice._recall('released:' ~ id) %}
      {% do moments.update({'release': build.at}) %}
      {% do late.released.update({id: build.at}) %}
    {% endif %}
    {% do late.arrived.update({id: build.at}) if moments %}
    {% for type, moment in moments.items() %}
      {% do late.events.append(sluice._event_at(node, type, moment)) %}
    {% endfor %}
  {% endfor %}
  {{ return(late) }}
{% endmacro %}


{% macro _waits(id, late) %}
  {{ return(sluice._arrivals(id, late) | select('greaterthan', late.read.get(id, 0)) | list | length > 0) }}
{% endmacro %}


{# When late rows last arrived in each model whose rows this one reads, or in those of them that are `among` some. #}
{% macro _arrivals(id, late, among=none) %}
  {% set pipeline, moments = sluice._pipeline(), [] %}
  {% for parent in sluice._reached([id], pipeline.parents, pipeline.stored) if parent in late.arrived %}
    {% do moments.append(late.arrived[parent]) if among is none or parent in among %}
  {% endfor %}
  {{ return(moments) }}
{% endmacro %}


{# Whether a model's build in this run takes in every late row that its parents have. #}
{% macro _reads_everything(node) %}
  {% if node.config.materialized != 'incremental' %}
    {{ return(node.unique_id in sluice._pipeline().stored) }}
  {% endif %}
  {{ return(sluice._recall('rebuilds:' ~ node.unique_id) or sluice._recall('behind:' ~ node.unique_id) or sluice._reads_late_rows(node)) }}
{% endmacro %}


{% macro _reads_late_rows(node) %}
  {{ return(sluice._boolean(sluice._meta(node).get('reads_late_rows'), '`reads_late_rows` of ' ~ node.name)) }}
{% endmacro %}


{# A model that has lost its rules passes no gate. Its next build may write the rows that it once held, and so may a refresh. #}
{% macro _lets_go_without_a_gate(node, logged) %}
  {% set id = node.unique_id %}
  {{ return(not sluice._has_rules(id) and (logged.write[id] > logged.ungated.get(id, 0) or sluice._recall('rebuilds:' ~ id))) }}
{% endmacro %}
