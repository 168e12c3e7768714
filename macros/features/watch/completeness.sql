{# What `sluice.expect_complete` means. It counts the quarantines upstream as they are now. #}

{% macro _measure_completeness(rule, write, relation) %}
  {% set arguments, counted, found = rule.arguments, [], [] %}
  {% set where = rule.test.scope or sluice._as_written(arguments.get('where') or 'true') %}
  {% for node in sluice._inputs_of(rule.test, write.node).models %}
    {% set table = sluice._readable_relation(node) %}
    {% set quarantine = sluice._own_companion(table, 'quarantine') %}
    {% set weight = sluice._weight_sql(write.node, rule, table, quarantine) if arguments.measure and quarantine else '1' %}
    {% set held = quarantine ~ ' as _sluice_held where coalesce((' ~ where ~ '), true)' %}
    {% set error = sluice._attempt('select count(*) as found from ' ~ held, []).error if quarantine and where != 'true' else none %}
    {% do sluice._refuse([sluice._problem(write.node.name, rule.test.name, '`where` does not run on the held rows of ' ~ node.name ~ '. '
      ~ error)]) if error %}
    {% set current = sluice._current_versions(node, table) if node.resource_type == 'snapshot' else table ~ ' as _sluice_held' %}
    {% do counted.append({'node': node, 'held': held, 'stored': current ~ ' where ' ~ where, 'weight': weight}) if quarantine %}
  {% endfor %}

  {% set limit = sluice._most_held(arguments.max_held) %}
  {% set held = sluice._weigh(counted, 'held') %}
  {% set ids = held.values() | selectattr('all_rows') | map(attribute='id') | list %}
  {% set holding = counted | selectattr('node.unique_id', 'in', ids) | list %}
  {% set stored = sluice._weigh(holding, 'stored') if limit.percent or arguments.measure else {} %}
  {% for node in holding | map(attribute='node') %}
    {% do found.append(sluice._excess(node, held[node.unique_id], stored.get(node.unique_id), limit, arguments.measure)) %}
  {% endfor %}
  {{ return({'failures': found | select | list | length, 'message': found | select | join(' ') or none}) }}
{% endmacro %}


{# By a model's id: the number of `all_rows` on this `side`, of those that are `weighed`, and their `weight`. #}
{% macro _weigh(counted, side) %}
  {% set sql %}
    {%- for input in counted %}
    {{ 'union all' if not loop.first }}
    select {{ sluice._text(input.node.unique_id) }} as id,
      count(*) as all_rows, count({{ input.weight }}) as weighed, coalesce(sum({{ input.weight }}), 0) as weight
    from {{ input[side] }}
    {%- endfor %}
  {% endset %}
  {% set rows = sluice._fetch(sql) if counted else [] %}
  {{ return(dict(zip(rows | map(attribute='id') | list, rows) | list)) }}
{% endmacro %}


{# A sentence if too much of a model is held. A held row with no value weighs as the average row does. The sentence has no
   sum, which may be one row's value. #}
{% macro _excess(node, held, stored, limit, measure) %}
  {% set known = held.weight | float + (stored.weight | float if stored else 0) %}
  {% set weighed = held.weighed | int + (stored.weighed | int if stored else 0) %}
  {% set unknown = (held.all_rows - held.weighed) | int * (known / weighed if known else 1) %}
  {% set weight, whole = held.weight | float + unknown, known + unknown %}
  {% if not sluice._meets(limit, weight, whole) %}
    {{ return(none) }}
  {% endif %}
  {% set what = 'its ' ~ measure if measure else 'its rows' %}
  {% set share = ', which is ' ~ (100 * weight / whole) | round(2) ~ '% of ' ~ what if limit.percent
    else ', weighed by ' ~ measure if measure else '' %}
  {{ return(node.name ~ ' holds ' ~ sluice._amount(held.all_rows, 'row') ~ share ~ ', and `max_held` is ' ~ limit.text[1:] ~ '.') }}
{% endmacro %}


{# A negative amount that is held matters as much as a positive one. #}
{% macro _weight_sql(node, rule, table, quarantine) %}
  {% set name, described = rule.arguments.measure, [] %}
  {% for relation in [table, quarantine] %}
    {% do described.append(sluice._query_columns('select * from ' ~ relation)) %}
  {% endfor %}
  {% set column = sluice._column_named(described[0], name) %}
  {% set problem = 'is not a column of ' ~ table.identifier ~ '. The columns are ' ~ described[0] | map(attribute='name') | join(', ')
    if not column else 'is not a number' if sluice._type_family(column.rough_type) in ['text', 'time']
    else 'the quarantine of ' ~ table.identifier ~ ' does not keep' if not sluice._column_named(described[1], name) else none %}
  {% do sluice._refuse([sluice._problem(node.name, rule.test.name, '`measure` is ' ~ name ~ ', which ' ~ problem ~ '.')]) if problem %}
  {{ return('abs(' ~ sluice._finite(column.quoted) ~ ')') }}
{% endmacro %}


{# The threshold above which too much is held. #}
{% macro _most_held(given) %}
  {{ return(sluice._threshold('>' ~ modules.re.sub('[ _]|(?<=\\d),(?=\\d{3}\\b)', '', (given or 0) | string))) }}
{% endmacro %}


{% macro _check_completeness(arguments, entry=none) %}
  {% set limit = sluice._most_held(arguments.max_held) %}
  {% if limit.operator != '>' or (limit.scale > 1 and not (limit.percent or arguments.measure)) %}
    {{ return(['`max_held` is ' ~ tojson(arguments.max_held) ~ '. Write a number of rows, such as 100, or a percentage, such as "5%".']) }}
  {% endif %}
  {{ return([]) }}
{% endmacro %}


{# The `models` that a test of `node` is about, and the `problems` with its argument `of`, which has names or calls of `ref`. #}
{% macro _inputs_of(test, node) %}
  {% set upstream, models, problems = sluice._ancestors(node) | selectattr('resource_type', 'in', ['model', 'snapshot']) | list, [], [] %}
  {% set given = sluice._as_list(test.arguments.get('of')) %}
  {% for text in given | map('string') %}
    {% set name = (modules.re.findall('[\'"](\\w+)[\'"]\\s*(?:,\\s*v\\w*\\s*=.*)?\\)', text) or [text])[0] | trim %}
    {% set named = [] %}
    {% for parent in upstream if parent.name | lower == name | lower %}
      {% do named.append(parent) %}
    {% endfor %}
    {% do models.extend(named) %}
    {% do problems.append('`of` is ' ~ name ~ ', which is not a model that this one is built from. Name one that is.') if not named %}
    {% if named and not sluice._ruled(named | map(attribute='unique_id') | list) %}
      {% do problems.append('`of` is ' ~ name ~ ', which has no rule and so holds no row. Name a model that has one, or leave `of` out.') %}
    {% endif %}
  {% endfor %}
  {% for id in ([] if given else sluice._ruled(upstream | map(attribute='unique_id') | list)) %}
    {% do models.append(graph.nodes[id]) %}
  {% endfor %}
  {% if not given and models | length > 1 and (test.where or test.arguments.get('where') or test.arguments.get('measure')) %}
    {% do problems.append('`measure` and `where` read the columns of one model. Name it in `of`: '
      ~ models | map(attribute='name') | join(' or ') ~ '.') %}
  {% endif %}
  {{ return({'models': models, 'problems': problems}) }}
{% endmacro %}
