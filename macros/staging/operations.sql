{# An operation is a person's change to what sluice keeps for a model. It may meet a build of that model. #}

{# Statements that a write sends first, so that no operation on `relation` runs until the write commits. #}
{% macro _keeping_operations_out_sql(relation) %}
  {{ return(sluice._locking_sql('shared_lock', relation)) }}
{% endmacro %}


{# Waits for any write of `relation`, and keeps others waiting until the commit, where the engine has locks. #}
{% macro _keep_writes_out(relation) %}
  {% do sluice._run_all(sluice._locking_sql('lock', relation)) %}
{% endmacro %}


{% macro _locking_sql(kind, relation) %}
  {% set form = sluice._engine()[kind] %}
  {{ return([form | replace('<name>', sluice._literal(sluice._path_of(relation)))] if form else []) }}
{% endmacro %}


{# Who is running this operation. That is the engine's user, or the login where the engine has none. People who share an
   account can add their name in SLUICE_USER. #}
{% macro _operator() %}
  {% set user = sluice._engine().current_user %}
  {% set account = sluice._fetch('select ' ~ user ~ ' as name')[0].name if user else env_var('USER', env_var('USERNAME', 'unknown')) %}
  {% set person = env_var('SLUICE_USER', '') | trim %}
  {{ return(person ~ ' (as ' ~ account ~ ')' if person else account) }}
{% endmacro %}


{# What an operation has in place of a batch's id, so that its stages are not those of a write. #}
{% macro _operations_batch(stamp) %}
  {{ return('t' ~ modules.re.sub('\\D', '', stamp[11:])) }}
{% endmacro %}


{% macro _is_operations_stage(purpose) %}
  {{ return(modules.re.search('_t\\d+$', purpose) is not none) }}
{% endmacro %}


{# Drops the stages of earlier operations on this model that were stopped. #}
{% macro _drop_operations_stages(write) %}
  {% for purpose, relation in (sluice._dead_stages(write) if sluice._stages_outlast_a_run() else {}).items() %}
    {% if sluice._is_operations_stage(purpose) %}
      {% do sluice._run(sluice._drop_sql(relation)) %}
    {% endif %}
  {% endfor %}
{% endmacro %}


{# The tables in which a write of this model has left rows, because it died or is still running, by their purpose. #}
{% macro _left_stages(write) %}
  {% set stages = {} %}
  {% for purpose, relation in (sluice._dead_stages(write) if sluice._stages_outlast_a_run() else {}).items() %}
    {% do stages.update({} if sluice._is_operations_stage(purpose) else {purpose: relation}) %}
  {% endfor %}
  {% set in_place = sluice._existing(make_intermediate_relation(write.relation)) if sluice._engine().commit_before_delete else none %}
  {{ return(dict(stages, dbt=in_place) if in_place and not sluice._node_stored_as(in_place) else stages) }}
{% endmacro %}


{# What a user must know now that rows were erased from `relations`, or none. #}
{% macro _after_erasure(relations) %}
  {% set text = sluice._engine().after_erasure %}
  {{ return(text | replace('<tables>', relations | join(', ')) if text and relations else none) }}
{% endmacro %}
