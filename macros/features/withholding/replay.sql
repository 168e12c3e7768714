{# A replay offers held rows again, after the batch has been judged. They stay in the quarantine meanwhile, and the
   usual release takes out those that the table is then seen to have. #}

{# A query for the held rows in today's shape, each with its `_sluice__print`. One that the batch offers too is left to it. #}
{% macro _held_beyond_the_batch_sql(write, stage, judgement) %}
  {% set shape = sluice._shape_of_stage(stage) %}
  {% set held = 'select * from ' ~ stage.quarantine.relation if sluice._is_in_shape(stage) else sluice._reshaped_sql(stage, judgement) %}
  {% set batch = '(select ' ~ sluice._in_shape(shape, 'offered_as') | join(', ') ~ ' from ' ~ stage.rows ~ ' as _sluice_offered)' %}
  {{ return(sluice._rows_beyond(held, batch, sluice._matching(write.strategy, stage, shape))) }}
{% endmacro %}


{# Stores the rows of the query `held` in the model's types, each with its `_sluice__obstacle`, which is NULL if it is safe
   to write. `_sluice__held` is its print in the quarantine. Returns the table. #}
{% macro _stage_held_rows(write, rules, stage, judgement, held) %}
  {% set rows = sluice._converted_sql(write, stage, sluice._shape_of_stage(stage), held) %}
  {% if write.strategy.replaced_by %}
    {% set rows = sluice._against_other_versions(write, rules, stage, judgement, rows) %}
  {% endif %}
  {% set always_replaces = write.strategy.replaced_by and write.strategy.null_keys_match and write.strategy.reach == 'true' %}
  {% if not always_replaces %}
    {% set rows = sluice._against_equal_rows(write, stage, rows) %}
  {% endif %}
  {% set table = sluice._new_stage(write, 'held') %}
  {% set statistics = sluice._statistics_sql(table, ['_sluice__obstacle']) %}
  {% do sluice._run_all(sluice._try_cast_setup() + sluice._create_stage_sql(table, rows) + statistics) %}
  {{ return(table) }}
{% endmacro %}


{% macro _obstacles() %}
  {{ return({
    'type': "a value would change or fail in its column's present type",
    'column': 'the model no longer has a column whose value the table would need',
    'excluded': 'quarantine_exclude left out some of its values',
    'present': 'the table has an equal row, which may be this very one',
    'predicates': "the strategy would skip a row that does not meet the model's incremental_predicates",
    'newer': 'a newer version of the same key is held',
    'group': "the table has several rows with the same key, and the write would remove them",
    'older': "the table has a newer row with the same key",
    'doubt': 'the table has a row with the same key that may be newer',
    'twins': 'one batch had several rows with the same key, and either may be the newer',
    'rule': 'a rule still withholds the row',
  }) }}
{% endmacro %}


{# Says how many held rows stay, and why. An older version of a key that is written does not stay. #}
{% macro _mention_staying_rows(write, stage, held, judgement) %}
  {% set strategy = write.strategy %}
  {% set key = sluice._key_text(strategy.replaced_by, strategy.null_keys_match) if strategy.replaced_by else sluice._null_text() %}
  {% set sql %}
    select _sluice__obstacle as obstacle, count(*) as staying
    from {{ held }}
    left join (
      select distinct {{ key }} as _sluice__written from ({{ sluice._passing_sql(stage, judgement) }}) as _sluice_passing
    ) as _sluice_written on {{ key }} = _sluice__written
    where _sluice__obstacle is not null and _sluice__written is null
    group by 1
    union all
    select 'rule', count(*) from {{ judgement.rows }} as _sluice_judged where _sluice__held is not null and _sluice__fate is not null
  {% endset %}
  {% for row in sluice._fetch(sql) | sort(attribute='obstacle') if row.staying %}
    {% set rows = row.staying | int ~ (' held row stays' if row.staying == 1 else ' held rows stay') %}
    {% do sluice._say(write.node.name, none, rows ~ ' in the quarantine, because ' ~ sluice._obstacles()[row.obstacle] ~ '.') %}
  {% endfor %}
{% endmacro %}


{# For the start of a run with `sluice_replay`: says so if a model has a quarantine that nothing will be replayed from. #}
{% macro _mention_no_replay(node, ruled) %}
  {% if not sluice._own_companion(sluice._node_relation(node), 'quarantine') %}
    {{ return(none) }}
  {% endif %}
  {% set reason = sluice._no_replay_because(node, sluice._strategy(node)) if ruled
    else 'the model has no rule, so its write does not pass the gate. Give it one, such as a `warn` rule.' %}
  {% if reason %}
    {% do sluice._say(node.name, none, 'its held rows stay in the quarantine, because ' ~ reason) %}
  {% endif %}
{% endmacro %}
