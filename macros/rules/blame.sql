{# Naming the rule behind an error that the engine could not catch. In the statement that first evaluates them, each rule
   follows a line `-- rule: <label>`, and `-- rule:` ends the last. The end of the run reads the line that the error points to. #}

{% macro _unusable_rule(node, rule) %}
  {% set text = 'it cannot be evaluated, so nothing was written. Correct it: ' ~ rule.condition ~ ' .' %}
  {{ return(sluice._problem(node.name, rule.name, text)) }}
{% endmacro %}


{# Notes that `rules` are being evaluated, by the statement `sql` if there are several. No rules means that it is over. #}
{% macro _note_judging(write, rules, sql) %}
  {% do sluice._remember('judging:' ~ write.node.unique_id ~ ':' ~ write.batch_id, {'rules': rules, 'sql': sql}) %}
{% endmacro %}


{# The rule that a failed write was evaluating where `message` says that it failed, or none. A mark has a line to itself,
   which makes up for the line of dbt's query comment. #}
{% macro _rule_to_blame(write, message) %}
  {% set judging = sluice._recall('judging:' ~ write.node.unique_id ~ ':' ~ write.batch_id) %}
  {% if not judging or not judging.rules %}
    {{ return(none) }}
  {% elif not judging.sql %}
    {{ return(judging.rules[0]) }}
  {% endif %}
  {% set lines = modules.re.findall('(?i)(?:\\bline |\\bat \\[)(\\d+)', message) %}
  {% set before = judging.sql.split('\n')[:lines[0] | int - 1] | join('\n') if lines else '' %}
  {% for label in modules.re.findall('-- rule: ?(.*)', before)[-1:] if label %}
    {{ return((judging.rules | selectattr('label', 'equalto', label) | list + [none])[0]) }}
  {% endfor %}
  {{ return(none) }}
{% endmacro %}
