{# Text on its way into SQL, and the small pieces of SQL that engines spell differently. #}

{# The one writer of string literals. Spark fills in `${...}` in them, and BigQuery takes no line break. #}
{% macro _literal(text) %}
  {% if modules.re.search("['\\\\$\\n\\r]", text | string) and sluice._traits().backslash_escapes %}
    {% set escaped = text | string | replace('\\', '\\\\') | replace("'", "\\'") | replace('${', '\\u0024{') %}
    {{ return("'" ~ escaped | replace('\n', '\\n') | replace('\r', '\\r') ~ "'") }}
  {% endif %}
  {{ return("'" ~ text | string | replace("'", "''") ~ "'") }}
{% endmacro %}


{% macro _literals(texts) %}
  {% set literals = [] %}
  {% for text in texts %}
    {% do literals.append(sluice._literal(text)) %}
  {% endfor %}
  {{ return(literals | join(', ')) }}
{% endmacro %}


{% macro _timestamp(utc_text) %}
  {{ return("cast('" ~ utc_text ~ "+00:00' as timestamp)") }}
{% endmacro %}


{% macro _null_text() %}
  {{ return('cast(null as ' ~ dbt.type_string() ~ ')') }}
{% endmacro %}


{% macro _text(text) %}
  {{ return('cast(' ~ sluice._literal(text) ~ ' as ' ~ dbt.type_string() ~ ')') }}
{% endmacro %}


{# Whether two values are equal, as a condition to join on. With `nulls_match`, NULL equals NULL. #}
{% macro _equal(left, right, nulls_match) %}
  {% set form = sluice._traits().same if nulls_match else '<left> = <right>' %}
  {{ return(form | replace('<right>', right) | replace('<left>', '(' ~ left ~ ')')) }}
{% endmacro %}


{# A query that may stand after `from`, with an alias or without. #}
{% macro _bare_subquery(query) %}
  {{ return(sluice._traits().bare_subquery | replace('<query>', query)) }}
{% endmacro %}
