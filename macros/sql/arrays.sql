{# Arrays of text, such as the names of the rules that a row breaks. #}

{# An array of the texts whose conditions hold. Each of `choices` is a condition and a text, both as SQL. #}
{% macro _array_where(choices) %}
  {% set engine, items = sluice._engine(), [] %}
  {% if not choices %}
    {{ return(sluice._array_of_texts([])) }}
  {% elif engine.array_where %}
    {{ return(sluice[engine.array_where](choices)) }}
  {% endif %}
  {% for condition, text in choices %}
    {% do items.append('case when ' ~ condition ~ ' then ' ~ text ~ ' end') %}
  {% endfor %}
  {% set array = sluice._array_of(items | join(',\n        ') ~ '\n      ') %}
  {{ return((engine.without_nulls or 'array_remove(<array>, null)') | replace('<array>', array)) }}
{% endmacro %}


{% macro _array_of_texts(texts) %}
  {{ return(sluice._array_of(sluice._literals(texts))) }}
{% endmacro %}


{# Whether an array that was stored either with items or as NULL has any. #}
{% macro _has_items(array) %}
  {{ return((sluice._engine().any_items or '<array> is not null') | replace('<array>', array)) }}
{% endmacro %}


{# Whether an array has one of `texts`. #}
{% macro _array_has_any(array, texts) %}
  {% set engine = sluice._engine() %}
  {% if texts | length == 1 %}
    {{ return((engine.contains or '<item> = any(<array>)') | replace('<array>', array) | replace('<item>', sluice._literals(texts))) }}
  {% endif %}
  {{ return((engine.overlap or '<left> && <right>') | replace('<left>', array) | replace('<right>', sluice._array_of_texts(texts))) }}
{% endmacro %}


{# A query with one row for each item that `array` has in `rows`. It has that as `item`, and then the columns `others`. #}
{% macro _items_of(array, item, others, rows) %}
  {% set form = sluice._engine().get('items') or 'select unnest(<array>) as <item>, <others> from <rows>' %}
  {{ return(form | replace('<array>', array) | replace('<item>', item) | replace('<others>', others) | replace('<rows>', rows)) }}
{% endmacro %}


{# An array as one text, with commas between its items. #}
{% macro _joined(array) %}
  {{ return((sluice._engine().joined or "array_to_string(<array>, ', ')") | replace('<array>', array)) }}
{% endmacro %}


{# An array of the SQL `items`, which has commas between them. #}
{% macro _array_of(items) %}
  {{ return((sluice._engine().array or 'array[<items>]') | replace('<items>', items)) }}
{% endmacro %}
