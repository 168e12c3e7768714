{% macro constraints(of=none, apply=false) %}
  {% set node, applying = sluice._node_named(of, '`of`', ['model', 'seed', 'snapshot', 'source']), sluice._boolean(apply, '`apply`') %}
  {% set relation = sluice._existing(sluice._node_relation(node)) %}
  {% do sluice._refuse_for(node, [
    sluice._node_relation(node) ~ ' does not exist, so it can have no constraint.' if not relation,
    relation ~ ' is a ' ~ relation.type ~ ', and only a table can have constraints.' if relation and relation.type != 'table',
  ]) %}
  {% set table = sluice._constrained_table(node, relation, says=true) %}
  {% set wanted = sluice._wanted_constraints(table) %}
  {% set found = sluice._constraints_to_change(table, wanted) %}
  {% do sluice._refuse_for(node, ['no constraint can be made, because ' ~ found.obstacle ~ '.' if found.obstacle]) %}
  {% set change = sluice._checked_change(table, wanted, found) %}
  {% set statements = sluice._constraint_statements(node, relation, change) %}

  {% for constraint in change.broken %}
    {% do sluice._say(node.name, constraint.rule, sluice._breach(constraint) ~ ', so its constraint cannot be added. To see them:\n'
      ~ '  select * from ' ~ relation ~ ' where not (' ~ constraint.condition ~ ')') %}
  {% endfor %}
  {% if not statements %}
    {% set standing = sluice._amount(found.own | length, 'constraint') %}
    {% do sluice._say(node.name, none, 'there is nothing to change. It has ' ~ standing ~ " of sluice's.") %}
  {% elif not applying %}
    {% do sluice._say(node.name, none, 'nothing was changed. With `apply: true` this would run:') %}
    {% do print(statements | join(';\n') ~ ';') %}
  {% else %}
    {% do sluice._change_constraints(table, change, tell=true) %}
    {% do sluice._commit() %}
  {% endif %}
  {% if statements and node.resource_type != 'source' and not table.hooks.calls %}
    {% do sluice._say(node.name, none, 'it lacks the post-hook sluice.apply_constraints(), so a rebuild removes its constraints.') %}
  {% endif %}
{% endmacro %}
