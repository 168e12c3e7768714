{# Walking up dbt's graph. #}

{# The nodes that `node` is built from, nearest first. With `through`, the walk goes on only from models that have one of those
   materializations. With `read_only`, it leaves out a parent that only a comment names, as `-- depends_on:` does. #}
{% macro _ancestors(node, through=none, read_only=false) %}
  {% set reached, seen = [node], {} %}
  {% for at in range(graph.nodes | length) %}
    {% if at == reached | length %}
      {{ return(reached[1:]) }}
    {% endif %}
    {% set child = reached[at] %}
    {% set goes_on = at == 0 or through is none or child.config.materialized in through %}
    {% for id in ((child.get('depends_on') or {}).get('nodes') or [] if goes_on else []) if id in graph.nodes and id not in seen %}
      {% if not (read_only and sluice._only_waits_for(child, graph.nodes[id])) %}
        {% do seen.update({id: true}) %}
        {% do reached.append(graph.nodes[id]) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {{ return(reached[1:]) }}
{% endmacro %}


{% macro _only_waits_for(child, parent) %}
  {% set name, code = '[\'"]' ~ modules.re.escape(parent.name) ~ '[\'"]', child.get('raw_code') or '' %}
  {{ return(modules.re.search(name, code) and not modules.re.search(name, modules.re.sub('(?m)--\\s*depends_on.*$', '', code))) }}
{% endmacro %}


{% macro _is_upstream(id, node) %}
  {{ return(id in (node.depends_on.get('nodes') or []) or id in sluice._ancestors(node) | map(attribute='unique_id') | list) }}
{% endmacro %}


{# Whether a node's rows are worked out from those of the node `id`. #}
{% macro _reads(node, id, through=none) %}
  {{ return(id in sluice._ancestors(node, through, read_only=true) | map(attribute='unique_id') | list) }}
{% endmacro %}
