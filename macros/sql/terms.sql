{# A term is a column as a user wrote it, or SQL for a value, such as one part of a key. #}

{# Whether every one of `terms` is among `others`, however it is quoted or spelt. #}
{% macro _all_among(terms, others) %}
  {{ return(not sluice._unquoted(terms) | reject('in', sluice._unquoted(others)) | list) }}
{% endmacro %}


{% macro _unquoted(terms) %}
  {{ return(terms | map('lower') | map('trim') | map('replace', '"', '') | map('replace', '`', '') | list) }}
{% endmacro %}


{# Whether a term is just a name, in quotes or not. #}
{% macro _is_name(term) %}
  {{ return(modules.re.match('^(\\w+|"[^"]+"|`[^`]+`)$', term) is not none) }}
{% endmacro %}
