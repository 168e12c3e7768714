{# What it means for the steps of a write that an engine has transactions, or has none. #}

{# For statements that must come before dbt's write. Where they can share its round trip they are returned, to be put
   in front of its statement. Otherwise they run at once. #}
{% macro _ahead_of_the_write(statements) %}
  {% set engine = sluice._engine() %}
  {% if engine.transactions and engine.scripts %}
    {{ return(statements) }}
  {% endif %}
  {% do sluice._run_all(statements) %}
  {{ return([]) }}
{% endmacro %}


{# For statements that must take effect only if dbt's write does: those to run `before` it, and those to run `after`. #}
{% macro _along_with_the_write(statements) %}
  {{ return({'before': statements, 'after': []} if sluice._engine().transactions else {'before': [], 'after': statements}) }}
{% endmacro %}


{# The statements that run `sql`, which writes to `relation`, during the write of a model. If its transaction cannot take
   in that relation, the model's write is committed first. #}
{% macro _beside_the_write_sql(write, relation, sql) %}
  {% set engine = sluice._engine() %}
  {% set apart = engine.transactions and engine.one_database_at_a_time and relation.database | lower != write.relation.database | lower %}
  {{ return(['commit', 'begin', sql, 'commit', 'begin'] if apart else [sql]) }}
{% endmacro %}


{# Whether the transaction holds nothing but sluice's own work: no pre-hook's, and no change to the model's table. #}
{% macro _alone_in_transaction(call) %}
  {{ return(call.relation.identifier != this.identifier and not pre_hooks | selectattr('transaction') | list) }}
{% endmacro %}


{# Undoes what dbt and the model's hooks have done so far, where that is possible. Returns a `query` that still gives
   the rows of `sql`, and the `limit` on their number, if there is one. #}
{% macro _undo_all_but(call, sql) %}
  {% if not sluice._engine().transactions or sluice._alone_in_transaction(call) %}
    {{ return({'query': sql, 'limit': none}) }}
  {% endif %}
  {% set limit = 100000 %}
  {% set carried = sluice[sluice._engine().carry_over_rollback](sql ~ '\nlimit ' ~ limit) %}
  {{ return({'query': carried, 'limit': limit}) }}
{% endmacro %}


{# Runs statements whose effects must outlast the error that the model is about to raise. #}
{% macro _run_for_good(statements) %}
  {% do sluice._run_all(statements + (['commit', 'begin'] if sluice._engine().transactions else [])) %}
{% endmacro %}
