{# How held rows are matched with other rows. Both sides are in the quarantine's types. #}

{# SQL over a row of the quarantine's `shape`:
     print    equal for two rows that are the same
     key      equal for two versions of one row. It is NULL for a row that no other can replace
     reach    whether a newer version would have replaced this row, had it been in the table
     bucket   never NULL, and equal whenever `print` or `key` is. It is cheap, so it narrows a search first #}
{% macro _matching(strategy, stage, shape) %}
  {{ return(dict(sluice._buckets(strategy, stage, shape), print=sluice._fingerprint(shape | rejectattr('ignored') | list))) }}
{% endmacro %}


{# The same without the `print`, which is long. #}
{% macro _buckets(strategy, stage, shape) %}
  {% set all_alike = stage and stage.table_columns == stage.columns and stage.quarantine and stage.quarantine.fits
    and not stage.columns | selectattr('excluded') | list %}
  {% set keyed = strategy.versions_by and strategy.reach and (all_alike or sluice._can_evaluate(strategy, stage, shape)) %}
  {% set key = sluice._key_text(strategy.versions_by, strategy.null_keys_match) if keyed else sluice._null_text() %}
  {% set bucket = sluice._reworked_bucket(stage, shape, strategy.versions_by if keyed else []) if stage and stage.reworked
    else key if keyed else sluice._plain_value(shape | rejectattr('ignored') | list) %}
  {{ return({'key': key, 'reach': strategy.reach if keyed else 'false', 'bucket': 'coalesce(' ~ bucket ~ ", '')"}) }}
{% endmacro %}


{# The key and the predicates are the user's SQL. It may not hold for a column that the quarantine lacks or has as text. #}
{% macro _can_evaluate(strategy, stage, shape) %}
  {% set expressions = [strategy.reach] %}
  {% for term in strategy.versions_by if not sluice._is_name(term) %}
    {% do expressions.append(term) %}
  {% endfor %}
  {% for column in sluice._columns_in(expressions | join(' '), shape) if column.type != column.offered_as %}
    {% if sluice._type_family(column.type) != sluice._type_family(column.offered_as) %}
      {{ return(false) }}
    {% endif %}
  {% endfor %}
  {% set lacking = (stage.columns + stage.table_columns) | rejectattr('id', 'in', sluice._by_id(shape)) | list %}
  {{ return(not sluice._columns_in((expressions + strategy.versions_by) | join(' '), lacking)) }}
{% endmacro %}


{# The rows of the query `rows` that `others` does not account for: of three copies against one, two. Each has its
   `print` as `_sluice__print`. #}
{% macro _rows_beyond(rows, others, matching) -%}
select _sluice_numbered.*
from (
  select *, row_number() over (partition by _sluice__print order by _sluice__print) as _sluice__copy
  from (select *, {{ matching.print }} as _sluice__print from (
{{ rows }}
  ) as _sluice_given) as _sluice_printed
) as _sluice_numbered
left join (
  select {{ matching.print }} as _sluice__other, count(*) as _sluice__copies
  from {{ others }} as _sluice_others
  where {{ matching.bucket }} in (select {{ matching.bucket }} from (
{{ rows }}
  ) as _sluice_given)
  group by 1
) as _sluice_others on _sluice__print = _sluice__other
where _sluice__copy > coalesce(_sluice__copies, 0)
{%- endmacro %}


{# The fingerprint of a row of the model's table, which a held row notes in `_sluice_replaces`. #}
{% macro _stored_print(stage) %}
  {% set ignored = stage.columns | selectattr('ignored') | rejectattr('per_run') | list %}
  {% set excluded = stage.columns | selectattr('excluded') | list %}
  {% set left_out = (ignored + excluded) | map(attribute='id') | list %}
  {{ return(sluice._lasting_fingerprint(stage.table_columns | rejectattr('id', 'in', left_out) | list)) }}
{% endmacro %}


{# All the rows of a write in the quarantine's `shape`, with `_sluice__held`, to put after `from`. #}
{% macro _offered_rows(stage, judgement, shape) -%}
{%- set selected = (sluice._in_shape(shape, 'offered_as') + ['_sluice__held']) | join(', ') -%}
(
      select {{ selected }} from ({{ sluice._passing_sql(stage, judgement) }}) as _sluice_passing
      {%- if judgement.rows %}
      union all
      select {{ selected }} from {{ judgement.rows }} as _sluice_judged where _sluice__fate is not null
      {%- endif %}
    )
{%- endmacro %}


{% macro _shares_a_bucket(write, stage) %}
  {% set shape = sluice._shape_of_stage(stage) %}
  {% set bucket = sluice._buckets(write.strategy, stage, shape).bucket %}
  {% set in_shape = '(select ' ~ sluice._in_shape(shape, 'offered_as') | join(', ') ~ ' from ' ~ stage.rows ~ ' as _sluice_offered)' %}
  {{ return(bucket ~ ' in (select ' ~ bucket ~ ' from ' ~ in_shape ~ ' as _sluice_offered)' if shape else 'true') }}
{% endmacro %}


{# SQL for the held rows that this write may concern, so that a write which concerns none is spared all further reading of the
   quarantine. Such a row may be equal to a row of the stage, or a version of one. A rebuild concerns them all. #}
{% macro _is_related(write, stage) %}
  {% set narrows = write.mode == 'incremental' and (stage.quarantine.fits or sluice._is_in_shape(stage)) and not stage.quarantine.late %}
  {{ return(sluice._shares_a_bucket(write, stage) if narrows else 'true') }}
{% endmacro %}


{# A query for the fingerprints of the held rows that the write may concern, and SQL for the same of an `offered` row. A row
   that the query has worked out again goes by its key. #}
{% macro _held_already(write, stage) %}
  {% set compared = sluice._shape_of_stage(stage) | rejectattr('held_as', 'none') | rejectattr('ignored') | rejectattr('per_run') | list %}
  {% set key, prints = sluice._reworked_key(stage, compared), {} %}
  {% for side in ['held', 'offered'] %}
    {% set print = sluice._print_in_shape(compared, side ~ '_as') %}
    {% do prints.update({side: 'coalesce(' ~ key ~ ', ' ~ print ~ ')' if key else print}) %}
  {% endfor %}
  {% set sql -%}
select distinct {{ prints.held }} as _sluice__held_print
from {{ stage.quarantine.relation }} as _sluice_held
where {{ 'true' if stage.columns | selectattr('per_run') | rejectattr('ignored') | list else sluice._is_related(write, stage) }}
  {%- endset %}
  {{ return({'sql': sql, 'offered': prints.offered} if compared else none) }}
{% endmacro %}
