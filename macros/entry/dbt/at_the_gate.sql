{# A call is the model's write when it carries the model's own query. Any other passes through. #}
{% macro _at_the_gate(sql, call) %}
  {% set node = sluice._model_being_built() %}
  {% do sluice._before_an_incremental_write(node) if node and node.config.materialized == 'incremental' %}
  {% if node and sluice._has_rules(node.unique_id) and sluice._is_own_query(sql) %}
    {% do sluice._check_late(node) if sluice._retrying() or sluice._recall('gated') is none %}
    {{ return(sluice._gate(sql, call)) }}
  {% endif %}
  {{ return(sluice._past_the_gate(node, sql, call)) }}
{% endmacro %}


{% macro _before_an_incremental_write(node) %}
  {% do sluice._remember('rebuilds:' ~ node.unique_id, true) if not is_incremental() %}
  {% do sluice._make_way(node) if (post_hooks or node.config['post-hook']) and is_incremental() %}
{% endmacro %}


{# dbt asks for a snapshot's query twice in one run, and gets the same answer. #}
{% macro _snapshot_at_the_gate(sql, call) %}
  {% if not (sluice._building() and sluice._has_rules(model.unique_id)) or sluice._is_handing_on() %}
    {{ return(call.macro(*(call.before + [sql] + call.after | list), **call.keywords)) }}
  {% endif %}
  {% do sluice._check_late(graph.nodes[model.unique_id]) if sluice._retrying() or sluice._recall('gated') is none %}
  {% set key = sluice._own_key('snapshot') %}
  {{ return(sluice._recall(key) or sluice._remember(key, sluice._gate(sql, dict(call, relation=this, temporary=false)))) }}
{% endmacro %}


{# An adapter may have put the query in brackets. #}
{% macro _is_own_query(sql) %}
  {% set given, own = (sql | trim).rstrip(';') | trim, (compiled_code | trim).rstrip(';') | trim %}
  {{ return(not sluice._is_handing_on() and (given == own or (given[:1] ~ given[-1:] == '()' and given[1:-1] | trim == own))) }}
{% endmacro %}


{% macro _own_ticket() %}
  {{ return(sluice._tickets_of(model.unique_id).get(model.batch.id if model.batch else '')) }}
{% endmacro %}


{# Refuses a node for the problems that the start of the run could not check. #}
{% macro _check_late(node) %}
  {% if sluice._recall('gated') is none %}
    {% do sluice._refuse([sluice._problem(node.name, none, "it has rules, but dbt skipped sluice's on-run-start hook, which checks "
      ~ 'them and prepares the log. dbt 1.12 does that under --use-v2-parser. Run without that flag.')]) %}
  {% endif %}
  {% do sluice._refuse(sluice._declaration_problems(node, sluice._slips())) %}
{% endmacro %}


{# A model without rules may still have constraints to be created with. A rule's test may be storing its failures. #}
{% macro _past_the_gate(node, sql, call) %}
  {% if node and post_hooks and sluice._declares_checks() and sluice._is_own_query(sql) %}
    {{ return(sluice._create_with_constraints(node, call, sql, staged=false)) }}
  {% elif execute and model.resource_type == 'test' and sluice._is_this(call.relation) and not sluice._is_handing_on() %}
    {{ return(sluice._hand_on(call, sluice._failures_to_store(sql))) }}
  {% endif %}
  {% set statement = call.macro(*(call.before + [sql] + call.after | list), **call.keywords) %}
  {% set gated_snapshot = execute and model.resource_type == 'snapshot' and sluice._tickets_of(model.unique_id) %}
  {{ return(sluice._without_sql_header(statement) if gated_snapshot else statement) }}
{% endmacro %}
