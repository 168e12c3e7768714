{# An action is what a rule does about a bad row. #}

{% macro _actions() %}
  {{ return(['warn', 'drop', 'quarantine', 'fail']) }}
{% endmacro %}


{# An action in its one spelling, or none for a test that opts out. Lakeflow's words are understood too. #}
{% macro _action(given) %}
  {% set word = sluice._word(given) %}
  {{ return(none if word in ['none', 'null', 'false', 'off'] else {'drop_row': 'drop', 'fail_update': 'fail', '': '""'}.get(word, word)) }}
{% endmacro %}


{% macro _unknown_action(given, key='on_violation') %}
  {% set meant = sluice._slip_for(sluice._word(given), sluice._actions()) %}
  {{ return(key ~ ' is ' ~ tojson(given) ~ '. Write ' ~ (meant ~ ', or another of ' if meant else 'one of ')
    ~ sluice._actions() | join(', ') ~ '. `none` leaves it an ordinary test.') }}
{% endmacro %}


{% macro _withholding(rules) %}
  {{ return(rules | selectattr('action', 'in', ['drop', 'quarantine']) | list) }}
{% endmacro %}
