{# Test nodes become test records. Most tests differ from others only in a name and a column, so all else is worked out
   once for each shape of test. #}

{# What a test node of `owner` declares. The record has what `_shape_of` gives, and:
     id, name
     arguments     not rendered yet, and whether any is `templated`
     written       its type and arguments as one text, for people to read. A singular test has none
     parents       the other nodes that it reads
     unpublished   the names in its model's `quarantine_only` #}
{% macro _test_record(node, owner, unpublished=[]) %}
  {% set declared, config, needs = node['test_metadata'] or {}, node['config'], node['depends_on'] or {} %}
  {% set arguments, written = {}, [] %}
  {% for name, value in (declared['kwargs'] or {}) | dictsort if name != 'model' %}
    {% do arguments.update({name: value}) %}
    {% do written.append(name ~ '=' ~ value) %}
  {% endfor %}
  {% set values_matter = declared['name'] not in ['not_null', 'unique', 'accepted_values', 'relationships', 'expect']
    or arguments.values() | select('none') | list %}
  {% set key = 'shape:' ~ [
    node['package_name'], declared['namespace'], declared['name'], needs['macros'], arguments if values_matter else arguments | list,
    node['meta'], config['meta'], config['where'], config['severity'], config['warn_if'], config['error_if'], config['fail_calc'],
    config['store_failures'], config['store_failures_as'], 'error_if' in (node['unrendered_config'] or {}),
  ] %}
  {% set shape = sluice._recall(key) or sluice._remember(key, sluice._shape_of(node, arguments)) %}
  {{ return(dict(
    shape,
    id=node['unique_id'],
    name=node['name'],
    arguments=arguments,
    written=shape.type and shape.type | replace('dbt.', '', 1) ~ '(' ~ written | join(', ') ~ ')',
    templated=modules.re.search('\\{[{%#]|\\b(env_var|ref|var|source|doc)\\s*\\(', arguments ~ config['where']) is not none,
    parents=(needs['nodes'] or []) | reject('equalto', owner['unique_id']) | list,
    unpublished=unpublished
  )) }}
{% endmacro %}


{# What tests of one shape have in common:
     type                  `<package>.<test>`, by the macro that dbt found for it. It is none for a singular test
     kind, entry, taught   see `_how_judged`. `measure` is the entry again if it has one, and otherwise empty
     package, meta, message, where, severity, warn_if, error_if, fail_calc    from its config
     reads_rule_table      whether it has the argument `rules_from`
     scope                 `where`, fit to stand in other SQL
     own_error_if          whether the user set `error_if`. A test that gives its own verdict sets one itself
     stores                `table` or `view` if it stores its failures
     any_row_counts        whether it has dbt's default thresholds, and counts rows
     passes_when_clean     whether it is sure to pass if no row breaks it
     argument_problems     what is wrong with the names of its arguments
   and what `_with_action` adds. #}
{% macro _shape_of(node, arguments) %}
  {% set config, meta, type = node.config, sluice._meta(node), sluice._type_of(node) %}
  {% set how = sluice._how_judged(type, arguments) if type else {'kind': none, 'entry': none, 'taught': none} %}
  {% set measure = how.entry if how.entry and 'measure' in how.entry else {} %}
  {% set warn_if, error_if = sluice._threshold(config.get('warn_if')), sluice._threshold(config.get('error_if')) %}
  {% set fail_calc = none if (config.get('fail_calc') or 'count(*)') | lower | replace(' ', '') == 'count(*)' else config.fail_calc %}
  {% set own_error_if = (not error_if.default or 'error_if' in (node['unrendered_config'] or {})) and not measure %}
  {{ return(sluice._with_action(dict(
    how, type=type, name=node.name, measure=measure, reads_rule_table='rules_from' in arguments,
    package=node.get('package_name') or project_name, meta=meta, message=(meta.get('message') or '') | string | trim or none,
    where=config.get('where') or none, scope=sluice._as_written(config.where) if config.get('where') else none,
    severity=sluice._word(config.get('severity') or 'error'), warn_if=warn_if, error_if=error_if, fail_calc=fail_calc,
    own_error_if=own_error_if, any_row_counts=warn_if.default and error_if.default and not (fail_calc or own_error_if),
    stores=(config['store_failures_as'] or 'table') if (flags.STORE_FAILURES if config.store_failures is none else config.store_failures),
    passes_when_clean=warn_if.needs_failures and error_if.needs_failures and not fail_calc,
    argument_problems=sluice._argument_problems(type, arguments, how.entry) if how.entry else []
  ))) }}
{% endmacro %}


{% macro _type_of(node) %}
  {% set declared = node.get('test_metadata') %}
  {% for id in (node.get('depends_on', {}).get('macros') or [] if declared else []) if id.endswith('.test_' ~ declared.name) %}
    {% if declared.get('namespace') in [none, id.split('.')[1]] %}
      {{ return(id.split('.')[1] ~ '.' ~ declared.name) }}
    {% endif %}
  {% endfor %}
  {{ return((declared.get('namespace') or 'dbt') ~ '.' ~ declared.name if declared else none) }}
{% endmacro %}


{# A test with:
     action      none for an ordinary test
     default     the action that `default_on_violation` names, or none. It is `defaulted` if its action is from there
     enforced, shadow    one that has an action is one or the other. In shadow it is judged and logged at the gate, and
                 otherwise left the ordinary test that it was
     overrides   what `sluice_override` may make of its rules: see `_override`
     may_block   whether it was given a way to block a write. Any row of a rule table may have the action `fail`
     problems    what is wrong with it as a rule, wherever it stands #}
{% macro _with_action(test) %}
  {% set default = sluice._action(test.meta.get('default_on_violation')) if 'on_violation' not in test.meta else none %}
  {% set defaulted = default in sluice._actions() %}
  {% set action = sluice._fitted_action(test, default) if defaulted else sluice._action(test.meta.get('on_violation')) %}
  {% set override, asks = sluice._override() if action else {}, test.meta.get('shadow') %}
  {% set shadow = action and (override.every == 'shadow' or (asks is not none and sluice._boolean(asks, '`shadow` of ' ~ test.name))) %}
  {% set enforced = true if action and not shadow else false %}
  {% set acting = dict(
    test, action=action, default=default, defaulted=defaulted, enforced=enforced, shadow=true if shadow else false,
    overrides=override.rules if enforced else {},
    may_block=test.severity == 'error' and (action == 'fail' or test.own_error_if or test.reads_rule_table)
  ) %}
  {% set is_usual = action in ['warn', 'drop', 'quarantine'] and test.kind != 'table' and test.meta | length == 1 %}
  {{ return(dict(acting, problems=[] if not action else test.argument_problems if is_usual else sluice._action_problems(acting))) }}
{% endmacro %}
