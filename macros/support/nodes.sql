{# What a node's config asks of dbt itself. #}

{# The SQL of a model's `pre` or `post` hooks, but for those that only call one of sluice's macros. #}
{% macro _other_hooks(node, when) %}
  {% set others = [] %}
  {% for hook in node.config.get(when ~ '-hook') or node.config.get(when ~ '_hook') or [] %}
    {% set sql = hook if hook is string else hook.sql %}
    {% if sql.count('{{') > 1 or not modules.re.match('^\\s*\\{\\{\\s*sluice\\.\\w+\\([^;]*\\)\\s*\\}\\}\\s*$', sql) %}
      {% do others.append(sql) %}
    {% endif %}
  {% endfor %}
  {{ return(others) }}
{% endmacro %}


{# Whether a hook or a header of the model's may change its rows, or the session in which they are read. #}
{% macro _runs_other_sql(node) %}
  {% set config = node.config %}
  {% set has_hooks = config.get('pre-hook') or config.get('post-hook') or config.get('pre_hook') or config.get('post_hook') %}
  {{ return(config.get('sql_header') or (has_hooks and (sluice._other_hooks(node, 'pre') or sluice._other_hooks(node, 'post')))) }}
{% endmacro %}


{# On dbt 2.0 a snapshot's config has no `contract`. #}
{% macro _has_contract(node) %}
  {{ return((node['config'].get('contract') or {}).get('enforced')) }}
{% endmacro %}


{# A node's own `full_refresh` wins over the flag. #}
{% macro _is_refreshed_in_full(node) %}
  {{ return(flags.FULL_REFRESH if node.config.get('full_refresh') is none else node.config.full_refresh) }}
{% endmacro %}
