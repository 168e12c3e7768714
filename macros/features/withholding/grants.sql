{# Who may read a copy of the model's rows. It is those who may read the model, unless the model may hide something
   from them. The model's `quarantine_grants` overrules that. #}
{% macro _grant_copy(write, relation) %}
  {% set chosen = sluice._meta(write.node).get('quarantine_grants') %}
  {% set grants = chosen if chosen is mapping else write.node.config.get('grants') %}
  {% do sluice._apply_to_copy(write, relation, grants, chosen) if grants %}
{% endmacro %}


{# `chosen` is the model's `quarantine_grants`. #}
{% macro _apply_to_copy(write, relation, grants, chosen) %}
  {% set declared = sluice._policy_of(write.node) %}
  {% set risk = none if chosen is not none
    else 'the model has a ' ~ declared if declared
    else sluice._what_a_copy_may_reveal(write.relation) %}
  {% if risk %}
    {% do sluice._say(write.node.name, none, relation.identifier ~ " does not get the model's grants, because " ~ risk
      ~ '. Set `quarantine_grants` in its meta: true to copy them, false not to, or the grants that it should have.') %}
  {% endif %}
  {% set withheld = risk or (chosen is not none and chosen is not mapping and not sluice._boolean(chosen, '`quarantine_grants`')) %}
  {% set given = {} %}
  {% for privilege, grantees in grants.items() %}
    {% do given.update({privilege: [] if withheld else sluice._as_list(grantees)}) %}
  {% endfor %}
  {% do sluice._next_macro('apply_grants', adapter.dispatch('apply_grants'))(relation, given, true) %}
{% endmacro %}
