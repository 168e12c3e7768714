{# What a rule with a `measure` finds: see `_catalogue_entry`. #}

{% macro _finding(entry, rule, write, relation) %}
  {% if sluice._trial_run() %}
    {{ return(sluice._unjudged('this run reads a part of its input only')) }}
  {% endif %}
  {{ return(sluice[entry.measure](rule, write, relation)) }}
{% endmacro %}


{% macro _unjudged(reason) %}
  {{ return({'failures': 0, 'unjudged': true, 'message': 'Not judged: ' ~ reason ~ '.'}) }}
{% endmacro %}


{# Prints what is not a plain pass, and keeps the message for the log of tests. #}
{% macro _tell(node, name, finding) %}
  {% do sluice._remember('told:' ~ model.unique_id, finding.message) %}
  {% if finding.message and (finding.failures or finding.get('unjudged')) %}
    {% do sluice._say(node.name, name, finding.message) %}
  {% endif %}
{% endmacro %}
