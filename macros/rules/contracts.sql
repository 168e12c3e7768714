{# The `not_null` and `check` constraints of a contract that `contract_on_violation` opts in, as test records. A
   column's own setting wins over the model's. #}
{% macro _contract_tests(node, unpublished) %}
  {% if node.resource_type != 'model' %}
    {{ return([]) }}
  {% endif %}
  {% set for_model = sluice._meta(node).get('contract_on_violation') %}
  {% set declared = [] %}
  {% for column in node.columns.values() %}
    {% set name = sluice._quoted(column.name) if column.get('quote') else column.name %}
    {% for constraint in column.get('constraints') or [] %}
      {% do declared.append((constraint, name, sluice._meta(column).get('contract_on_violation', for_model))) %}
    {% endfor %}
  {% endfor %}
  {% for constraint in node.get('constraints') or [] %}
    {% for name in (constraint.get('columns') or []) if constraint.type == 'not_null' %}
      {% do declared.append((constraint, name, for_model)) %}
    {% endfor %}
    {% do declared.extend([(constraint, none, for_model)] if constraint.type == 'check' else []) %}
  {% endfor %}

  {% set tests = [] %}
  {% for constraint, column, action in declared if constraint.type in ['not_null', 'check'] and sluice._action(action) %}
    {% set check = constraint.type == 'check' %}
    {% set label = ['contract', constraint.type, (column or '').strip('"`'), local_md5(constraint.expression or '')[:6] if check] %}
    {% set name = constraint.name if check and constraint.get('name') else label | select | join('_') %}
    {% set test = sluice._test_record({
      'unique_id': node.unique_id ~ ':' ~ name,
      'name': name,
      'config': {'meta': {'on_violation': action, 'constraint': false}},
      'test_metadata': {
        'namespace': 'sluice' if check else 'dbt',
        'name': 'expect' if check else 'not_null',
        'kwargs': {'condition': constraint.expression, 'allow_null': sluice._null_passes_check()} if check
          else {'column_name': column},
      },
    }, node, unpublished) %}
    {% do tests.append(dict(test, from_contract=true)) %}
  {% endfor %}
  {{ return(tests) }}
{% endmacro %}
