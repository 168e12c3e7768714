{# When two values or rows are the same. They are compared as text, because JSON, maps and NULL have no `=`. #}

{# Text that tells any two values of a type apart, under no collation. A decimal loses the zeros at its end, so that
   a value keeps its text when its column widens. #}
{% macro _telling_text(value, type='') %}
  {% set engine = sluice._engine() %}
  {% set text = sluice[engine.exact_text](value, type) if engine.exact_text else 'cast(' ~ value ~ ' as ' ~ dbt.type_string() ~ ')' %}
  {% if modules.re.match('(?i)^(decimal|numeric)\\(\\d+, ?[1-9]\\d*\\)$', type) %}
    {% set form = engine.without_zeros or "trim(trailing '.' from trim(trailing '0' from <decimal>))" %}
    {{ return(form | replace('<decimal>', text)) }}
  {% endif %}
  {{ return(text) }}
{% endmacro %}


{# A value as text for people to read. #}
{% macro _shown_text(value, type='') %}
  {{ return(sluice[sluice._engine().readable_text or '_telling_text'](value, type)) }}
{% endmacro %}


{# A hash of a row's values in `columns`, never NULL. It compares rows of the same columns, and is kept no longer
   than a write's stages. #}
{% macro _fingerprint(columns, qualifier='') %}
  {{ return(sluice[sluice._engine().hash_row or '_lasting_fingerprint'](columns, qualifier)) }}
{% endmacro %}


{# A fingerprint that is stored, and so must not change. Neither the order of the columns nor one that is NULL counts, so
   a row keeps it when its table gains a column. #}
{% macro _lasting_fingerprint(columns, qualifier='') %}
  {% set hash = dbt.hash('<text>') | trim %}
  {% set parts = ["''"] %}
  {% for id, text in zip(columns | map(attribute='id') | sort, sluice._telling_texts(columns, qualifier)) %}
    {% do parts.append("coalesce('" ~ local_md5(id)[:8] ~ "' || " ~ hash.replace('<text>', text) ~ ", '')") %}
  {% endfor %}
  {% set groups = [] %}
  {% for group in parts | batch(50) %}
    {% do groups.append('concat(' ~ group | join(', ') ~ ')') %}
  {% endfor %}
  {{ return(hash.replace('<text>', groups | join('\n    || '))) }}
{% endmacro %}


{# The `_telling_text` of each column, in the order of their ids. #}
{% macro _telling_texts(columns, qualifier) %}
  {% set forms, texts = {}, [] %}
  {% for column in columns | sort(attribute='id') %}
    {% if column.type not in forms %}
      {% do forms.update({column.type: sluice._telling_text('<value>', column.type)}) %}
    {% endif %}
    {% do texts.append(forms[column.type].replace('<value>', qualifier ~ column.quoted)) %}
  {% endfor %}
  {{ return(texts) }}
{% endmacro %}


{# One text for a key of one or more expressions. Unless `nulls_match`, it is NULL if any of them is. #}
{% macro _key_text(expressions, nulls_match) %}
  {% set parts = [] %}
  {% for expression in expressions %}
    {% set text = sluice._telling_text('(' ~ expression ~ ')') %}
    {% set part = 'cast(length(' ~ text ~ ') as ' ~ dbt.type_string() ~ ") || ':' || " ~ text if loop.length > 1 else "':' || " ~ text %}
    {% do parts.append('coalesce(' ~ part ~ ", '-')" if nulls_match else part) %}
  {% endfor %}
  {{ return('(' ~ parts | join(' || ') ~ ')') }}
{% endmacro %}
