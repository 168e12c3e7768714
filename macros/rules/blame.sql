{# Naming the rule behind an engine's error. A dialect does it in SQL where it can. For the rest, the end of the run
   finds the rule by the line that the error points to. #}

{% macro _unusable_rule(node, rule) %}
  {% set text = 'it cannot be evaluated, so nothing was written. Correct it: ' ~ rule.condition ~ ' .' %}
  {{ return(sluice._problem(node.name, rule.name, text)) }}
{% endmacro %}


{# A comment that starts a rule's part of a statement, or with no rule, ends it. It has a line to itself, which makes
   up for the line of dbt's query comment. #}
{% macro _rule_mark(rule) %}
  {{ return('-- rule: ' ~ ((rule.name if rule else '') | replace('$', '_')).split() | join(' ') ~ '\n        ') }}
{% endmacro %}


{# Notes that `rules` are being evaluated, by the statement `sql` if there are several. No rules means that it is over. #}
{% macro _note_judging(write, rules, sql) %}
  {% do sluice._remember('judging:' ~ write.node.unique_id ~ ':' ~ write.batch_id, {'rules': rules, 'sql': sql}) %}
{% endmacro %}


{# The rule that a failed write was evaluating where `message` says that it failed, or none. #}
{% macro _rule_to_blame(write, message) %}
  {% set judging = sluice._recall('judging:' ~ write.node.unique_id ~ ':' ~ write.batch_id) %}
  {% if not judging or not judging.rules %}
    {{ return(none) }}
  {% elif not judging.sql %}
    {{ return(judging.rules[0]) }}
  {% endif %}
  {% set lines = modules.re.findall('(?i)(?:\\bline |\\bat \\[)(\\d+)', message) %}
  {% if lines and ', rule ' not in message %}
    {% set before = judging.sql.split('\n')[:lines[0] | int - 1] | join('\n') %}
    {% set marks = modules.re.findall('-- rule: .*', before) %}
    {% for rule in judging.rules if marks and sluice._rule_mark(rule) | trim == marks[-1] | trim %}
      {{ return(rule) }}
    {% endfor %}
  {% endif %}
  {{ return(none) }}
{% endmacro %}
