{# For `sluice suggest`: a model's profile, as cli/sluice_cli/authoring/profile.py describes it. It takes a count of the rows,
   and two scans of about `sample` of them. #}
{% macro _print_profile(model, sample) %}
  {% set node = sluice._model_named(model) %}
  {% set relation = sluice._existing(sluice._node_relation(node)) %}
  {% do sluice._refuse_for(node, [none if relation else 'it is not built on the target ' ~ target.name ~ '. Build it first.']) %}
  {% set stored = sluice._columns_of(relation) %}
  {% set unpublished = sluice._names_in_meta(node, 'quarantine_only') %}
  {% do sluice._refuse(sluice._columns_named_by(node, 'quarantine_exclude', stored + sluice._untyped_columns(unpublished)).problems) %}
  {% set described, columns = sluice._column_roles(node, stored).columns, [] %}
  {% for column in described[:100] if not modules.re.search('[{}"`]', column.name) %}
    {% do columns.append(dict(column, family=sluice._type_family(column.type), number=loop.index)) %}
  {% endfor %}

  {% set rows = sluice._count_rows(relation) %}
  {# The limit keeps an engine from drawing after a join, and so for each value apart. #}
  {% set drawing = ' where ' ~ sluice._chance() ~ ' < ' ~ sample / rows ~ ' limit ' ~ 2 * sample if rows > sample else '' %}
  {% set drawn = '(select * from ' ~ relation ~ drawing ~ ')' %}
  {% set measured = columns | selectattr('family', 'in', ['number', 'time']) | rejectattr('excluded') | list %}
  {% set clock = sluice._clock_column(node, measured | selectattr('family', 'equalto', 'time') | list) %}
  {% set pairs = sluice._compared_pairs(measured, clock) %}
  {% set spreads = sluice._report_rows(sluice._spreads_sql(drawn, measured, pairs))[0] %}
  {% set frequent = sluice._report_rows(sluice._frequent_values_sql(drawn, columns, clock)) %}

  {% set profiles, compared = [], [] %}
  {% for column in columns %}
    {% set commonest = frequent | selectattr('place', 'equalto', column.number | string) | list %}
    {% do profiles.append(sluice._column_profile(column, spreads, commonest)) %}
  {% endfor %}
  {% for first, second in pairs %}
    {% do compared.append(dict(sluice._fields_after('p' ~ loop.index ~ '_', spreads), first=first.name, second=second.name)) %}
  {% endfor %}
  {% do print('sluice-json:' ~ tojson({
    'model': node.name,
    'unique_name': node.unique_id.split('.', 1)[1],
    'section': node.resource_type ~ 's',
    'rows': rows,
    'sampled': frequent[0].all_sampled if frequent else 0,
    'clock': clock.name if clock else none, 'columns': profiles, 'left_out': described[100:] | length, 'pairs': compared,
    'tests': sluice._tests_as_text(node), 'parents': sluice._built_ancestors(node),
  })) %}
{% endmacro %}


{# The one of the `times` that tells best when a row came, or none. #}
{% macro _clock_column(node, times) %}
  {% set likely = [] %}
  {% for column in times if modules.re.search('(?i)load|ingest|insert|creat|updat|event', column.name) %}
    {% do likely.append(column) %}
  {% endfor %}
  {{ return(sluice._column_named(times, node.config.get('event_time') or '') or (likely + times + [none])[0]) }}
{% endmacro %}


{# The pairs among the first few times, those among the first few numbers, and each number with the clock. #}
{% macro _compared_pairs(measured, clock) %}
  {% set numbers, pairs = measured | selectattr('family', 'equalto', 'number') | list, [] %}
  {% for alike in [(measured | selectattr('family', 'equalto', 'time') | list)[:6], numbers[:12]] %}
    {% for first in alike %}
      {% for second in alike if second.number > first.number %}
        {% do pairs.append((first, second)) %}
      {% endfor %}
    {% endfor %}
  {% endfor %}
  {% for column in (numbers if clock else []) %}
    {% do pairs.append((column, clock)) %}
  {% endfor %}
  {{ return(pairs) }}
{% endmacro %}


{% macro _fields_after(prefix, row) %}
  {% set fields = {} %}
  {% for name, value in row.items() if name.startswith(prefix) %}
    {% do fields.update({name[prefix | length:]: value}) %}
  {% endfor %}
  {{ return(fields) }}
{% endmacro %}


{# `frequent` has a row for each of the column's most frequent values, and each of those has the column's totals. #}
{% macro _column_profile(column, spreads, frequent) %}
  {% set spread, values = sluice._fields_after('c' ~ column.number ~ '_', spreads), [] %}
  {% for row in frequent if 'value_text' in row %}
    {% do values.append({'text': row.value_text, 'rows': row.value_rows, 'first': row.get('first_at'), 'last': row.get('last_at')}) %}
  {% endfor %}
  {{ return(dict(
    sluice._fields_after('all_', frequent[0] if frequent else {}),
    name=column.name, id=column.id, quoted=column.quoted, type=column.type, family=column.family, excluded=column.excluded,
    formats=sluice._fields_after('format_', frequent[0] if frequent else {}),
    spread=spread if 'least' in spread else none, days=spread.get('days', 0), values=values
  )) }}
{% endmacro %}


{% macro _tests_as_text(node) %}
  {% set tests = [] %}
  {% for test in sluice._tests_of(node) if test.type and not test.where %}
    {% do tests.append({'name': test.name, 'type': test.type, 'arguments': sluice._arguments_as_text(test)}) %}
  {% endfor %}
  {{ return(tests) }}
{% endmacro %}


{% macro _arguments_as_text(test) %}
  {{ return(dict(zip(test.arguments | list, test.arguments.values() | map('string') | list) | list)) }}
{% endmacro %}


{# The 20 nearest models, seeds and sources that a model is made from and that exist, with the family of each column by its id. #}
{% macro _built_ancestors(node) %}
  {% set reached, nodes, relations, parents = [node.unique_id], [], [], [] %}
  {% for at in range(200) %}
    {% set found = (graph.nodes.get(reached[at]) or graph.sources.get(reached[at])) if at < reached | length else none %}
    {% if found %}
      {% do reached.extend((found.get('depends_on') or {}).get('nodes', []) | reject('in', reached) | list) %}
      {% set eligible = at and nodes | length < 20 and not found.get('version') %}
      {% set relation = sluice._existing(sluice._node_relation(found)) if eligible else none %}
      {% do nodes.extend([found] if relation else []) %}
      {% do relations.extend([relation] if relation else []) %}
    {% endif %}
  {% endfor %}
  {% for found, columns in zip(nodes, sluice._describe(relations)) %}
    {% set families = {} %}
    {% for column in columns %}
      {% do families.update({column.id: sluice._type_family(column.type)}) %}
    {% endfor %}
    {% set reference = "source('" ~ found.source_name ~ "', '" if found.resource_type == 'source' else "ref('" %}
    {% do parents.append({'id': found.unique_id, 'name': found.name, 'reference': reference ~ found.name ~ "')", 'columns': families}) %}
  {% endfor %}
  {{ return(parents) }}
{% endmacro %}
