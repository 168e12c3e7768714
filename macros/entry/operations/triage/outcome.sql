{# What an operation returns:
     subject    the model's name, or the log's
     rows       how many it touched, or would have
     decision   the id under which that is recorded, or none
     lines      all this in words, and then what else a person should know #}
{% macro _outcome(subject, rows, lines, decision=none) %}
  {{ return({'subject': subject, 'rows': rows, 'decision': decision, 'lines': lines | select | list}) }}
{% endmacro %}


{% macro _tell_outcome(outcome) %}
  {% do sluice._say(outcome.subject, none, outcome.lines | join('\n  ')) %}
{% endmacro %}
