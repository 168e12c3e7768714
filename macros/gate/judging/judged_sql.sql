{# The one pass over the rows of a source. It adds two columns, from which everything else is read:
     _sluice__broken  the names of the rules that the row breaks and that are not waived for it, or NULL
     _sluice__fate    `quarantine`, `drop`, or NULL for a row that is written #}
{% macro _judged_sql(write, rules, source) %}
  {% set rules = rules | rejectattr('kind', 'equalto', 'table') | list %}
  {% set name, parts = source.name, sluice._judging_parts(write, rules, source) %}
  {# Filtering first halves the work, but a window cannot stand in a filter. #}
  {% set filter_first = source.only_broken and not modules.re.search('(?i)\\bover\\b', parts.any_broken) %}
  {% set sql -%}
select {{ source.selected }},{{ ' _sluice__broken,' if source.selected != '*' }}
  case
    {%- for action in ['quarantine', 'drop'] %}
    when {{ sluice._breaks_any(rules | selectattr('action', 'equalto', action) | list) }} then '{{ action }}'
    {%- endfor %}
    else {{ sluice._null_text() }}
  end as _sluice__fate
from (
  select *,
    {%- if filter_first %}
    {{ parts.names }} as _sluice__broken
    {%- else %}
    case when {{ parts.any_broken }}
      then {{ parts.names }}
    end as _sluice__broken
    {%- endif %}
  from (
    select {{ ([name ~ '.*'] + parts.flags) | join(',\n      ') }}
    from {{ source.rows }} as {{ name }}
    {{ parts.joins | join('\n    ') }}
  ) as {{ name }}
  {{ 'where ' ~ parts.any_broken if filter_first }}
) as _sluice_flagged
{{ 'where _sluice__broken is not null' if source.only_broken and not filter_first }}
  {%- endset %}
  {{ return(sql) }}
{% endmacro %}


{# What the rules add to that query:
     flags, joins   a column for each rule that looks at other rows, and the joins that those need
     any_broken     whether a row breaks a rule
     names          the array of the rules that it breaks #}
{% macro _judging_parts(write, rules, source) %}
  {% set flags, joins, filters, names = [], [], [], [] %}
  {% for rule in rules %}
    {% set broken = rule.violation if rule.kind == 'row' else '_sluice__set_' ~ loop.index %}
    {% if rule.kind != 'row' %}
      {% set against_others = sluice._set_violation(write, rule, source, loop.index) %}
      {% do flags.append(against_others.violation ~ ' as ' ~ broken) %}
      {% do joins.extend(against_others.joins) %}
    {% endif %}
    {% set unwaived = '(' ~ broken ~ ' and not ' ~ rule.waived ~ ')' if rule.waived else none %}
    {% do filters.append(unwaived or rule.filter or broken) %}
    {% do names.append((unwaived or broken, sluice._literal(rule.name))) %}
  {% endfor %}
  {% set any_broken = filters | join('\n      or ') or 'false' %}
  {{ return({'flags': flags, 'joins': joins, 'any_broken': any_broken, 'names': sluice._array_where(names)}) }}
{% endmacro %}
