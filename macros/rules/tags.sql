{# The tags of a rule table, as people type them. #}

{# Tags in their one spelling: lower case, in ordinary letters where they were full-width, and with nothing around. #}
{% macro _plain_tags(tags) %}
  {% set narrow = {12288: 32, 160: 32} %}
  {% for code in range(33, 127) %}
    {% do narrow.update({code + 65248: code}) %}
  {% endfor %}
  {% set plain = [] %}
  {% for tag in tags %}
    {% set text = (tag | string).translate(narrow) if modules.re.search('[^ -~]', tag | string) else tag | string %}
    {% do plain.append((text | trim | lower).rstrip(' .,;')) %}
  {% endfor %}
  {{ return(plain) }}
{% endmacro %}


{# Each way in which a rule table spells one of `tags`, with the tag that it means. #}
{% macro _spellings_of(tags, source, column) %}
  {% set sql = 'select distinct ' ~ column ~ ' as tag from ' ~ source ~ ' where ' ~ column ~ ' is not null order by 1 limit 10000' %}
  {% set written = sluice._fetch(sql) | map(attribute='tag') | list %}
  {% set meant = sluice._plain_tags(written) %}
  {% do sluice._mention_unused_tags(source, meant | select | reject('in', tags) | unique | list) %}
  {% set spellings = {} %}
  {% for tag in meant %}
    {% if tag in tags %}
      {% do spellings.update({written[loop.index0]: tag}) %}
    {% endif %}
  {% endfor %}
  {{ return(spellings) }}
{% endmacro %}


{# A row whose tag is misspelt is never used. So the run names, once, those of `tags` that no test asks for. #}
{% macro _mention_unused_tags(source, tags) %}
  {% if not tags or sluice._recall('tags_of:' ~ source) %}
    {{ return(none) }}
  {% endif %}
  {% do sluice._remember('tags_of:' ~ source, true) %}
  {% set asked = [] %}
  {% for owner, tests in sluice._index().tests.items() %}
    {% for node in tests if ((node.get('test_metadata') or {}).get('kwargs') or {}).get('rules_from') %}
      {% set test = sluice._test_record(node, graph.nodes[owner]) %}
      {% if sluice._reads_table(test, source) %}
        {% set given = sluice._rendered_arguments(dict(test, arguments={'tag': test.arguments.get('tag')}), graph.nodes[owner]).tag %}
        {% do asked.extend(sluice._plain_tags(sluice._as_list(given)) or tags) %}
      {% endif %}
    {% endfor %}
  {% endfor %}
  {% set unused = tags | reject('in', asked) | list %}
  {% if unused %}
    {% do sluice._say('the rule table ' ~ source, none, 'no test asks for the tags ' ~ tojson(unused[:20])
      ~ ', so no test enforces the rules that have them. Correct any that is misspelt.') %}
  {% endif %}
{% endmacro %}


{% macro _reads_table(test, source) %}
  {% set name = source.split('.')[-1].strip('"`') | lower %}
  {% for id in test.parents %}
    {% set parent = graph.nodes.get(id) or graph.sources.get(id) or {} %}
    {% if (parent.get('alias') or parent.get('identifier') or '') | lower == name %}
      {{ return(true) }}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}
