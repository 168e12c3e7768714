{# A replay offers held rows again, after the batch has been judged. They stay in the quarantine meanwhile, and the
   usual release takes out those that the table is then seen to have. #}

{# Stores the held rows in the model's types, each with its `_sluice__obstacle`, which is NULL if it is safe to write.
   `_sluice__held` is its print in the quarantine. A row that the batch offers too is left to the batch. Returns the table. #}
{% macro _stage_held_rows(write, rules, stage, judgement) %}
  {% set shape = sluice._shape(stage.columns, stage.quarantine.columns) %}
  {% set held = sluice._reshaped_sql(stage.quarantine, stage.columns, judgement) %}
  {% set batch = '(select ' ~ sluice._in_shape(shape, 'offered_as') | join(', ') ~ ' from ' ~ judgement.rows ~ ' as judged)' %}
  {% set not_in_batch = sluice._rows_beyond(held, batch, sluice._matching(write.strategy, stage, shape)) %}
  {% set rows = sluice._converted_sql(write, stage, shape, not_in_batch) %}
  {% if write.strategy.replaced_by %}
    {% set rows = sluice._against_other_versions(write, rules, stage, judgement, rows) %}
  {% endif %}
  {% if not (write.strategy.replaced_by and write.strategy.null_keys_match and write.strategy.reach == 'true') %}
    {% set rows = sluice._against_equal_rows(write, stage, rows) %}
  {% endif %}
  {% set table = sluice._new_stage(write, 'held') %}
  {% do sluice._run_all(sluice._try_cast_setup() + sluice._create_stage_sql(table, rows)) %}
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


{# The query `held`, whose rows are in the quarantine's shape, in the model's types. #}
{% macro _converted_sql(write, stage, shape, held) %}
  {% set selected, whole, lost = [], [], [] %}
  {% for column in shape %}
    {% set value = column.quoted if column.type == column.offered_as else sluice._try_cast(column.quoted, column.offered_as) %}
    {% do selected.append(column.quoted if value == column.quoted else value ~ ' as ' ~ column.quoted) %}
    {% if value != column.quoted %}
      {% do whole.append(sluice._converts_whole(column, value)) %}
    {% endif %}
    {% if column.id in stage.stored_types %}
      {% do whole.append(sluice._is_stored_whole(value, column.offered_as, stage.stored_types[column.id])) %}
    {% endif %}
  {% endfor %}
  {% if write.node.config.get('on_schema_change') != 'sync_all_columns' %}
    {% for column in sluice._lost_columns(stage.columns, stage.quarantine.columns) | selectattr('id', 'in', sluice._by_id(stage.table_columns)) %}
      {% do lost.append(column.quoted ~ ' is not null') %}
    {% endfor %}
  {% endif %}
  {% set sql -%}
select {{ selected | join(', ') }}, _sluice__print as _sluice__held, _sluice_replaces as _sluice__replaces,
  coalesce(_sluice_offered_at, _sluice_quarantined_at) as _sluice__at,
  case
    when not coalesce({{ whole | join('\n      and ') or 'true' }}, false) then 'type'
    when {{ lost | join(' or ') or 'false' }} then 'column'
    when _sluice_replaces = {{ sluice._incomplete() }} then 'excluded'
    {%- if write.strategy.predicates_skip %}
    when not {{ write.strategy.reach or 'false' }} then 'predicates'
    {%- endif %}
  end as _sluice__obstacle
from (
{{ held }}
) as held
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# Whether `value`, which is the held `column` in the model's type, is still the same value. Text that spells a number
   or a time may spell it another way. #}
{% macro _converts_whole(column, value) %}
  {% set back = sluice._widened(value, column.offered_as, column.type) %}
  {% set ways = [column.quoted ~ ' is null', sluice._telling_text(back, column.type) ~ ' = ' ~ sluice._telling_text(column.quoted, column.type)] %}
  {% set widest = {'number': 'decimal(38,18)', 'time': 'timestamp'}.get(sluice._type_family(column.offered_as)) %}
  {% if widest and sluice._type_family(column.type) == 'text' %}
    {% do ways.append(sluice._try_cast(column.quoted, widest) ~ ' = ' ~ sluice._try_cast(value, widest)) %}
  {% endif %}
  {{ return('(' ~ ways | join(' or ') ~ ')') }}
{% endmacro %}


{# Whether a `value` of the model's `type` is the same after the table has converted it to its own, `stored`. #}
{% macro _is_stored_whole(value, type, stored) %}
  {% set converted = sluice._try_cast(value, stored) %}
  {% set comparable = converted if sluice._type_family(type) == sluice._type_family(stored) else sluice._try_cast(converted, type) %}
  {{ return('(' ~ value ~ ' is null or ' ~ value ~ ' = ' ~ comparable ~ ')') }}
{% endmacro %}


{# A row that replaces nothing would be doubled if a write that went round the gate has stored it meanwhile. #}
{% macro _against_equal_rows(write, stage, rows) %}
  {% set strategy = write.strategy %}
  {% set stored = sluice._written_columns(strategy, stage.columns, stage.table_columns) %}
  {% set as_stored = [] %}
  {% for column in stored %}
    {% do as_stored.append(column if column.type == column.offered_as else dict(column, quoted=sluice._try_cast(column.quoted, column.type))) %}
  {% endfor %}
  {% set replaceable = 'false' %}
  {% if strategy.replaced_by %}
    {% set replaceable = sluice._key_text(strategy.replaced_by, strategy.null_keys_match) ~ ' is not null and ' ~ (strategy.reach or 'false') %}
  {% endif %}
  {% set sql -%}
select {{ sluice._column_list(stage.columns) }}, _sluice__held,
  coalesce(_sluice__obstacle, case when _sluice__equal is not null then 'present' end) as _sluice__obstacle
from (
{{ rows }}
) as held
left join (
  select distinct {{ sluice._fingerprint(stored) }} as _sluice__equal from {{ stage.table }} as stored where not ({{ replaceable }})
) as stored on {{ sluice._fingerprint(as_stored) }} = _sluice__equal
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# Says how many held rows stay, and why. An older version of a key that is written does not stay. #}
{% macro _mention_staying_rows(write, held, judgement) %}
  {% set strategy = write.strategy %}
  {% set key = sluice._key_text(strategy.replaced_by, strategy.null_keys_match) if strategy.replaced_by else sluice._null_text() %}
  {% set sql %}
    select _sluice__obstacle as obstacle, count(*) as staying
    from {{ held }}
    left join (select distinct {{ key }} as _sluice__written from ({{ judgement.passing }}) as passing) as written on {{ key }} = _sluice__written
    where _sluice__obstacle is not null and _sluice__written is null
    group by 1
    union all
    select 'rule', count(*) from {{ judgement.rows }} as judged where _sluice__held is not null and _sluice__fate is not null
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
