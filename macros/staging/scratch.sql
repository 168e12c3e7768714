{# The tables that last for one write. They are temporary where there are transactions. Otherwise they are named after
   the model and the batch, so that no other model's invocation meets them and the next run finds them. #}

{% macro _new_stage(write, purpose) %}
  {% if sluice._engine().transactions %}
    {{ return(sluice._note_stage(write, purpose, api.Relation.create(identifier='_sluice__' ~ purpose, type='table'))) }}
  {% endif %}
  {{ return(sluice._note_stage(write, purpose, sluice._stage_in_schema(write, purpose))) }}
{% endmacro %}


{% macro _stage_in_schema(write, purpose) %}
  {% set batch = '_' ~ write.batch_id | lower if write.batch_id else '' %}
  {{ return(sluice._companion(write.relation, sluice._scratch_kind(write.relation, purpose ~ batch))) }}
{% endmacro %}


{% macro _note_stage(write, purpose, relation) %}
  {% do sluice._remember('stages:' ~ write.node.unique_id ~ ':' ~ write.batch_id, dict(sluice._stages_of(write), **{purpose: relation})) %}
  {{ return(relation) }}
{% endmacro %}


{# A write's stages by their purpose. Those that have no schema end with its connection. #}
{% macro _stages_of(write) %}
  {{ return(sluice._recall('stages:' ~ write.node.unique_id ~ ':' ~ write.batch_id) or {}) }}
{% endmacro %}


{% macro _create_stage_sql(stage, sql, header='') %}
  {% set rows = 'select * from (\n' ~ sql ~ '\n) as _sluice_staged' %}
  {% if stage.schema %}
    {% set statements = sluice._create_scratch_sql(stage, rows) %}
  {% else %}
    {% set statements = ['drop table if exists ' ~ stage, 'create temporary table ' ~ stage ~ ' as\n' ~ rows] %}
  {% endif %}
  {{ return(statements[:-1] + [header ~ '\n' ~ statements[-1] if header else statements[-1]]) }}
{% endmacro %}


{# Statements that tell the planner about the `columns` by which a new stage will be filtered. Without them it may expect
   one row, and read a whole table once for each of thousands. #}
{% macro _statistics_sql(stage, columns) %}
  {% set form = sluice._engine().statistics %}
  {{ return([form | replace('<columns>', columns | join(', ')) | replace('<table>', stage | string)] if form else []) }}
{% endmacro %}


{# The rows of `sql` as a relation in a schema, for a test that looks its model up by name. A view cannot be in a schema
   if it reads temporary tables. #}
{% macro _stage_by_name(write, stage, sql) %}
  {% if stage.is_dbts and stage.rows.schema %}
    {{ return(stage.rows) }}
  {% endif %}
  {% set type = 'table' if sluice._engine().transactions and write.mode != 'view' else 'view' %}
  {% set relation = sluice._note_stage(write, 'passing', sluice._stage_in_schema(write, 'passing').incorporate(type=type)) %}
  {% do sluice._run_all(sluice._create_scratch_sql(relation, sql)) %}
  {{ return(relation) }}
{% endmacro %}


{# Statements that drop a write's stages. dbt's own relation is one of them only if the write did not happen. With
   `lasting`, they are only those that can outlast its connection. #}
{% macro _drop_stages_sql(write, written=false, lasting=false) %}
  {% set statements = [] %}
  {% for purpose, relation in sluice._stages_of(write).items() | list | reverse if not (written and purpose == 'dbt') %}
    {% do statements.append(sluice._drop_sql(relation)) if relation.schema or not lasting %}
  {% endfor %}
  {{ return(statements) }}
{% endmacro %}


{% macro _stages_outlast_a_run() %}
  {{ return(not sluice._engine().transactions) }}
{% endmacro %}


{# The stages that a run which died has left of this model, by their purpose. Its batches may have been other ones, and
   have the batch's id in their purpose. #}
{% macro _dead_stages(write) %}
  {% set purposes = [
    'passing', 'changes', 'fresh', 'stamped', 'held', 'local', 'decided', 'waiting', 'standing', 'missing', 'first', 'apart',
    'stage', 'offered',
  ] %}
  {% if write.batch_id %}
    {% set names = sluice._names_beside(sluice._stage_in_schema(write, 'stage')) %}
    {% do purposes.extend(modules.re.findall('(?m)__sluice_([a-z]+_[0-9t]+)_[0-9a-f]{6}$', names | join('\n'))) %}
  {% endif %}
  {% set stages = {} %}
  {% for purpose in purposes %}
    {% set relation = sluice._earlier_companion(write.relation, sluice._scratch_kind(write.relation, purpose)) %}
    {% if relation %}
      {% do stages.update({purpose: relation}) %}
    {% endif %}
  {% endfor %}
  {{ return(stages) }}
{% endmacro %}


{% macro _forget_stage(write, purpose) %}
  {% set stages = {} %}
  {% for other, relation in sluice._stages_of(write).items() if other != purpose %}
    {% do stages.update({other: relation}) %}
  {% endfor %}
  {% do sluice._remember('stages:' ~ write.node.unique_id ~ ':' ~ write.batch_id, stages) %}
{% endmacro %}
