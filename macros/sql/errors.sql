{# Queries that may fail. Jinja cannot catch an error, so an engine does that in SQL as far as it can. #}

{# Runs the statements `first`, and then a `query` for one row. Returns that `row`, or else the `error`, which quotes no
   value. An error that the engine cannot catch ends the node. #}
{% macro _attempt(query, first) %}
  {% set own = sluice._engine().attempt %}
  {{ return(sluice[own](query, first) if own else {'row': sluice._fetch_after(first, query)[0]}) }}
{% endmacro %}


{# The texts to put before and after a condition on one row so that it is NULL where it would throw, or none. #}
{% macro _guard() %}
  {% set form = sluice._engine().null_if_it_throws %}
  {{ return(form.split('<condition>') if form else none) }}
{% endmacro %}


{# A condition on one row that is true, too, where it would throw, if the engine can tell that. #}
{% macro _or_throws(condition) %}
  {% set guard = sluice._guard() %}
  {{ return('coalesce(' ~ guard | join(condition) ~ ', true)' if guard else condition) }}
{% endmacro %}


{# Whether the run goes on when the count of a rule throws, which some engines allow only for a rule on `one_row`. #}
{% macro _survives_an_error(one_row) %}
  {% set engine = sluice._engine() %}
  {{ return(engine.attempt and (one_row or not engine.null_if_it_throws)) }}
{% endmacro %}
