{# Peer tests that look beyond the row. #}

{% macro _judges_rows_together(args, entry) %}
  {{ return(('group_by_columns' in entry.optional and args.get('group_by_columns')) or sluice._reads_other_rows(args, entry)) }}
{% endmacro %}


{# Whether a test's arguments hold an aggregate or a window outside any subquery, as in `expression: sum(qty) > 0`.
    Most peer tests allow that. The verdict then belongs to the table, and withholding a row would change it.
    An aggregate that is not listed here is an error at the gate, never a wrong verdict. Jinja is passed over. #}
{% macro _reads_other_rows(args, entry) %}
  {% set across_rows = 'over|sum|avg|mean|min|max|median|mode|count|count_if|every|bool_and|bool_or|any_value|corr'
    ~ '|(?:min|max)_by|arg_(?:min|max)|variance|(?:var|covar|regr|approx|collect)_\\w+|listagg|\\w+_agg'
    ~ '|(?:stddev|percentile|quantile)\\w*' %}
  {% set names = ['expression', 'column_name', 'column_A', 'column_B', 'min_value', 'max_value', 'value'] %}
  {% set texts = [] %}
  {% for name in names if args.get(name) is string and '(' in args[name] %}
    {% do texts.append(modules.re.sub('\\{[{%][\\s\\S]*?[%}]\\}', ' ', args[name])) %}
  {% endfor %}
  {% set code = sluice._code_of(texts | join('\n')) | lower if texts else '' %}
  {% set state = namespace(subquery_depth=0) %}
  {% for token in modules.re.findall('\\w*\\s*\\((?:\\s*(?:select|with)\\b)?|\\)', code) %}
    {% if state.subquery_depth %}
      {% set state.subquery_depth = state.subquery_depth + (-1 if token == ')' else 1) %}
    {% elif modules.re.match('(?:' ~ across_rows ~ ')\\s*\\(', token) %}
      {{ return(true) }}
    {% elif token[-1] not in '()' %}
      {% set state.subquery_depth = 1 %}
    {% endif %}
  {% endfor %}
  {{ return(false) }}
{% endmacro %}


{# `relationships_where`. Each side's key is NULL where its condition leaves the row out. A condition has no brackets
    in the real test, so an `or` in `from_condition` brings NULL keys back `among` the rows that need a parent. #}
{% macro _parent_key_where(args, entry) %}
  {% set child = args.column_name ~ ' is not null and ' ~ sluice._as_written(args.from_condition) %}
  {% set parent = args.field ~ ' is not null and ' ~ sluice._as_written(args.to_condition) %}
  {{ return({
    'key': 'case when ' ~ child ~ ' then ' ~ args.column_name ~ ' end',
    'among': child,
    'parent': args.to | string,
    'field': 'case when ' ~ parent ~ ' then ' ~ args.field ~ ' end',
  }) }}
{% endmacro %}
