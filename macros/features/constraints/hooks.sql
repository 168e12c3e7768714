{# Finding the calls of `apply_constraints` in a node's post-hooks, before those have run. #}

{# How many `calls` there are, and the `arguments` of those that have any, as text. It is `hidden` if some can be worked out only
   by running their hook. It is none if there is no call. #}
{% macro _constraint_hooks(node) %}
  {# The graph of dbt 2.0 may not give a node's hooks, and the context gives them to the last microbatch only. #}
  {% set running = model and model.unique_id == node.unique_id %}
  {% set hooks = sluice._hooks_of(node, 'post') + (post_hooks | map(attribute='sql') | list if running else []) %}
  {% set written = hooks | unique(case_sensitive=true) | join('\n') %}
  {% set called = sluice._macros_called_in(written, node.package_name) | join('\n') %}
  {% set name = '\\bapply_constraints\\s*' %}
  {% set constants = name ~ '(\\((?:\'[^\']*\'|"[^"]*"|not_null|checks|[\\s=,:\\[\\]{}])*\\))' %}
  {% set in_the_hook = name ~ '(\\([\\s\\S]*?\\))\\s*-?[}%]\\}' if running else constants %}
  {% set known = modules.re.findall(in_the_hook, written) + modules.re.findall(constants, called) %}
  {% set calls = modules.re.findall(name ~ '\\(', written ~ called) | length %}
  {% set arguments = known | reject('equalto', '()') | list %}
  {{ return({'calls': calls, 'arguments': arguments, 'hidden': known | length < calls} if calls else none) }}
{% endmacro %}


{# The source of each macro of the project or of a package that this Jinja leads to. dbt 2.0 shows none. #}
{% macro _macros_called_in(jinja, package) %}
  {% set ids, sources = [], [] %}
  {% for given, name in (modules.re.findall('(?:(\\w+)\\.)?(\\w+)\\s*\\(', jinja) if dbt_version.startswith('1.') else []) %}
    {% do ids.extend([given ~ '.' ~ name] if given else [package ~ '.' ~ name, project_name ~ '.' ~ name]) %}
  {% endfor %}
  {% set seen = {} %}
  {% for id in ids if id not in seen and not id.startswith(('sluice.', 'dbt.')) %}
    {% set owner, name = id.split('.') %}
    {% set found = ((context.get(owner) or {})[name] or {}).macro %}
    {% do seen.update({id: true}) %}
    {% do sources.append(found.macro_sql) if found %}
    {% do ids.extend(found.depends_on.macros | map('replace', 'macro.', '', 1) | list) if found %}
  {% endfor %}
  {{ return(sources) }}
{% endmacro %}


{# The values of the `arguments` of such a call. #}
{% macro _hooks_arguments(arguments) %}
  {% do render('{% do sluice._note_hooks_arguments' ~ arguments ~ ' %}') %}
  {{ return(sluice._recall(sluice._own_key('extra'))) }}
{% endmacro %}


{% macro _note_hooks_arguments(not_null=[], checks={}) %}
  {% do sluice._remember(sluice._own_key('extra'), {'not_null': not_null, 'checks': checks}) %}
{% endmacro %}
