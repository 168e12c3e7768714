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
  {% set array = engine.array | replace('<items>', items | join(',\n        ') ~ '\n      ') %}
  {{ return(engine.without_nulls | replace('<array>', array)) }}
{% endmacro %}


{% macro _array_of_texts(texts) %}
  {{ return(sluice._engine().array | replace('<items>', sluice._literals(texts))) }}
{% endmacro %}


{# Whether an array that was stored either with items or as NULL has any. #}
{% macro _has_items(array) %}
  {{ return(sluice._engine().any_items | replace('<array>', array)) }}
{% endmacro %}


{# Whether an array has one of `texts`. #}
{% macro _array_has_any(array, texts) %}
  {% set engine, wanted = sluice._engine(), sluice._literals(texts) %}
  {% if texts | length == 1 %}
    {{ return(engine.contains | replace('<array>', array) | replace('<item>', wanted)) }}
  {% endif %}
  {{ return(engine.overlap | replace('<left>', array) | replace('<right>', engine.array | replace('<items>', wanted))) }}
{% endmacro %}


{# A query with one row for each item that `array` has in `rows`. It has that as `item`, and then the columns `others`. #}
{% macro _items_of(array, item, others, rows) %}
  {% set form = sluice._engine()['items'] %}
  {{ return(form | replace('<array>', array) | replace('<item>', item) | replace('<others>', others) | replace('<rows>', rows)) }}
{% endmacro %}


{# An array as one text, with commas between its items. #}
{% macro _joined(array) %}
  {{ return(sluice._engine().joined | replace('<array>', array)) }}
{% endmacro %}
