{# When two values or rows are the same. They are compared as text, because JSON, maps and NULL have no `=`. #}

{# Text that tells any two values of a type apart, under no collation and in any time zone. A decimal loses the zeros at its
   end, so that a value keeps its text when its column widens. #}
{% macro _telling_text(value, type='') %}
  {% set own = sluice._engine().exact_text %}
  {% set text = sluice[own](value, type) if own else 'cast(' ~ value ~ ' as ' ~ dbt.type_string() ~ ')' %}
  {{ return(sluice._without_final_zeros(text, type) if ',' in type else text) }}
{% endmacro %}


{# A value as text for people to read. #}
{% macro _shown_text(value, type='') %}
  {% set own = sluice._engine().readable_text %}
  {{ return(sluice._without_final_zeros(sluice[own](value, type), type) if own else sluice._telling_text(value, type)) }}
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


{% macro _without_final_zeros(text, type) %}
  {% set form = sluice._engine().without_zeros or "trim(trailing '.' from trim(trailing '0' from <decimal>))" %}
  {{ return(form | replace('<decimal>', text) if modules.re.match('(?i)^(decimal|numeric)\\(\\d+, ?[1-9]\\d*\\)$', type) else text) }}
{% endmacro %}


{# How rows that have the columns `earlier` are compared with rows that have the columns `present`, in those with these `ids`.
   A value is compared as its present type would store it. Returns a fingerprint for each side, and for each a `near` value that
   is cheaper and is equal whenever the fingerprints are. A statement with these has to come after `_try_cast_setup`. #}
{% macro _comparison(earlier, present, ids) %}
  {% set old_columns, now = sluice._by_id(earlier), sluice._by_id(present) %}
  {% set before, after, same = [], [], [] %}
  {% for id in ids if id in old_columns and id in now %}
    {% set old, new = old_columns[id], now[id] %}
    {% set alike = sluice._alike(old.type, new.type) %}
    {% set converts = not alike and sluice._converts(old.type, new.type) and sluice._can_compare(old.type, new.type) %}
    {% set type = new.type if alike or converts else sluice._type_for_both(old.type, new.type) %}
    {% set value = old.quoted if alike else sluice._try_cast(old.quoted, type) if converts
      else sluice._widened(old.quoted, old.type, type) %}
    {% do before.append(dict(new, type=type, quoted=value)) %}
    {% do after.append(dict(new, type=type, quoted=sluice._widened(new.quoted, new.type, type))) %}
    {% do same.append(new) if alike %}
  {% endfor %}
  {{ return({
    'earlier': sluice._fingerprint(before) if before else "''", 'present': sluice._fingerprint(after) if after else "''",
    'near': 'coalesce(' ~ sluice._plain_value(same) ~ ", '')",
  }) }}
{% endmacro %}


{# The text of the first of `columns` that is simple enough to compare quickly. #}
{% macro _plain_value(columns) %}
  {% set plain_types = '(?i)((big)?int(eger)?|text|varchar|character varying|string|uuid|date|timestamp)\\b[^\\[]*$' %}
  {% for column in columns if modules.re.match(plain_types, column.type) %}
    {{ return(sluice._telling_text(column.quoted)) }}
  {% endfor %}
  {{ return("''") }}
{% endmacro %}
