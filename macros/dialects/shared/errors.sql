{# Naming the rule behind an engine's error. Jinja cannot catch one, so a dialect does it in SQL where it can.

   A probe has a `message` that names a rule, and a query, `sql`, that evaluates that rule alone on `_sluice__source`. #}

{# `condition`, or the value of `fallback` for a row on which it throws. It is none where the engine cannot do that. #}
{% macro _or_if_it_throws(condition, fallback) %}
  {% set form = sluice._traits().or_if_it_throws %}
  {{ return(form | replace('<fallback>', fallback) | replace('<condition>', condition, 1) if form else none) }}
{% endmacro %}


{# A condition that raises `message` in place of the engine's own error, which may quote a value, or none. #}
{% macro _naming_itself(condition, message) %}
  {% if not sluice._traits().or_if_it_throws or sluice._beyond_the_row(condition) %}
    {{ return(none) }}
  {% endif %}
  {{ return(sluice._or_if_it_throws(condition, 'error(' ~ sluice._literal(message) ~ ')')) }}
{% endmacro %}


{# For each query, the error that planning it gives, or none. It is none too where the engine cannot be asked. #}
{% macro _planning_errors(queries) %}
  {{ return(adapter.dispatch('errors_in_planning', 'sluice')(queries)) }}
{% endmacro %}

{% macro default__errors_in_planning(queries) %}
  {{ return([none] * queries | length) }}
{% endmacro %}


{# Runs `statements`, which evaluate rules on the rows `offered`, and returns the rows of `query`. With no statements
   it is the query that evaluates them. #}
{% macro _fetch_judging(statements, query, offered, probes) %}
  {{ return(adapter.dispatch('run_judging', 'sluice')(statements, query, offered, probes)) }}
{% endmacro %}

{% macro default__run_judging(statements, query, offered, probes) %}
  {{ return(sluice._fetch_after(statements, query)) }}
{% endmacro %}
