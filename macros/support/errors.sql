{# The one form of a problem: the model, the rule, then what was given, what is allowed and the fix. #}
{% macro _problem(subject, rule, text) %}
  {{ return(subject ~ (', rule ' ~ rule if rule else '') ~ ': ' ~ text) }}
{% endmacro %}


{# Stops with all the problems at once, if there are any. #}
{% macro _refuse(problems) %}
  {% if problems %}
    {% set distinct = problems | unique | list %}
    {% do exceptions.raise_compiler_error(
      'sluice found ' ~ distinct | length ~ (' problem' if distinct | length == 1 else ' problems') ~ ':\n- '
      ~ distinct | join('\n- ')
    ) %}
  {% endif %}
{% endmacro %}


{# Fails the running node for its data. dbt puts a stack of macros under a compilation error, and none under a database
   error, which dbt 2.0 cannot raise. #}
{% macro _fail(message) %}
  {% do exceptions.raise_database_error(message) if dbt_version.startswith('1.') else exceptions.raise_compiler_error(message) %}
{% endmacro %}


{# A problem with the node for each of `texts` that is not none. #}
{% macro _problems_about(node, texts) %}
  {% set problems = [] %}
  {% for text in texts if text %}
    {% do problems.append(sluice._problem(node.name, none, text)) %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}
