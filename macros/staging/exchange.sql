{# Taking rows out of a table that has no key. #}

{# Statements that take rows out of a table and put others in. Equal rows go out together and those that stay come back,
   since engines have no common way to name one of them. `changes` is a query that reads the same table, so its rows are
   stored first. It has the table's `columns`, and:
     _sluice__mark     the fingerprint of all the columns of rows to take out
     _sluice__bucket   the value of the SQL `bucket` for those rows, which is a quicker way to find them
     _sluice__stays    whether this row is to be put in #}
{% macro _swap_sql(write, relation, columns, bucket, changes) %}
  {% set stage = sluice._new_stage(write, 'changes') %}
  {% set storing = sluice._create_stage_sql(stage, changes) %}
  {% set exchanging = sluice._exchange_rows_sql(relation, columns, bucket, stage) %}
  {% if not write.batch_id or sluice._engine().transactions %}
    {{ return(storing + exchanging) }}
  {% endif %}
  {# A merge that changes nothing would still make other batches conflict. #}
  {{ return(exchanging if sluice._fetch_after(storing, 'select 1 as found from ' ~ stage ~ ' limit 1') else []) }}
{% endmacro %}


{# Removes from a `table`, which is a `relation` and its `columns`, each row that equals one of the query `rows`. Returns
   how many rows that query has. The stage gets none of their values, since a table that is dropped may be brought back. #}
{% macro _remove_rows(write, table, rows) %}
  {% set stage = sluice._new_stage(write, 'changes') %}
  {% set changes -%}
select {% for column in table.columns %}case when false then {{ column.quoted }} end as {{ column.quoted }}, {% endfor %}
  {{ sluice._fingerprint(table.columns) }} as _sluice__mark, '' as _sluice__bucket, false as _sluice__stays
from (
{{ rows }}
) as _sluice_removed
  {%- endset %}
  {% set count = sluice._count_rows(stage, sluice._try_cast_setup() + sluice._create_stage_sql(stage, changes)) %}
  {% if count %}
    {% do sluice._run_all(sluice._exchange_rows_sql(table.relation, table.columns, "''", stage)) %}
  {% endif %}
  {{ return(count) }}
{% endmacro %}


{% macro _exchange_rows_sql(relation, columns, bucket, changes) %}
  {{ return(sluice[sluice._engine().exchange_rows_sql or '_merge_rows_sql'](relation, columns, bucket, changes)) }}
{% endmacro %}


{# One statement does both, so that it needs no transaction. #}
{% macro _merge_rows_sql(relation, columns, bucket, changes) %}
  {% set sql -%}
merge into {{ relation }} as _sluice_held
using (
  select *, case when _sluice__step = 1 then _sluice__mark end as _sluice__out
  from (
    select *, row_number() over (partition by _sluice__mark order by _sluice__stays) as _sluice__nth from {{ changes }}
  ) as _sluice_changed
  cross join (select 1 as _sluice__step union all select 2) as _sluice__steps
  where case when _sluice__step = 1 then _sluice__nth = 1 else _sluice__stays end
) as _sluice_changed
on {{ sluice._fingerprint(columns, '_sluice_held.') }} = _sluice__out
when matched then delete
when not matched and _sluice__step = 2 then insert ({{ sluice._column_list(columns) }})
  values (_sluice_changed.{{ columns | map(attribute='quoted') | join(', _sluice_changed.') }})
  {%- endset %}
  {{ return([sql]) }}
{% endmacro %}


{% macro _put_back_sql(relation, columns, changes) -%}
insert into {{ relation }} ({{ sluice._column_list(columns) }})
select {{ sluice._column_list(columns) }} from {{ changes }} where _sluice__stays
{%- endmacro %}
