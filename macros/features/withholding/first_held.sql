{# A rebuild replaces the quarantine, and a row that it holds again keeps the time and the invocation that first held it. #}

{# The query `rows`, which has the kept ones of `columns` and then sluice's, with those two values from the `quarantine`
   for each row that is there. Rows are compared in the columns that both have. #}
{% macro _as_first_held_sql(rows, columns, quarantine) %}
  {% set shape = sluice._shape(columns, quarantine.columns) %}
  {% set compared = shape | rejectattr('held_as', 'none') | rejectattr('ignored') | list %}
  {% if not compared %}
    {{ return(rows) }}
  {% endif %}
  {% set sql -%}
select {{ sluice._column_list(shape) }}, _sluice_rules,
  coalesce(_sluice__first_invocation, _sluice_invocation_id) as _sluice_invocation_id,
  coalesce(_sluice__first_at, _sluice_quarantined_at) as _sluice_quarantined_at,
  _sluice_offered_at, _sluice_replaces
from (
  select *, row_number() over (partition by _sluice__print order by _sluice__print) as _sluice__copy
  from (select *, {{ sluice._print_in_shape(compared, 'offered_as') }} as _sluice__print from (
{{ rows }}
  ) as _sluice_withheld) as _sluice_printed
) as _sluice_withheld
left join (
  select *, row_number() over (partition by _sluice__was order by _sluice__first_at) as _sluice__was_copy
  from (
    select {{ sluice._print_in_shape(compared, 'held_as') }} as _sluice__was,
      _sluice_invocation_id as _sluice__first_invocation, _sluice_quarantined_at as _sluice__first_at
    from {{ quarantine.relation }}
  ) as _sluice_printed
) as _sluice_held on _sluice__print = _sluice__was and _sluice__copy = _sluice__was_copy
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}
