{# Rules that look at other rows. Each gives a `violation` and the `joins` that it needs. Joins stand in for EXISTS,
   which Spark restricts, and bring in no column but sluice's own, so users' SQL stays unambiguous. #}
{% macro _set_violation(write, rule, source, number) %}
  {% set alias = '_sluice__' ~ number %}
  {% if rule.kind == 'orphans' %}
    {% set found = sluice._orphans(rule, source, alias) %}
  {% else %}
    {% set found = sluice._duplicates(write, rule, source, alias) %}
  {% endif %}
  {{ return({'violation': 'coalesce(' ~ found.violation ~ ', false)', 'joins': found.joins}) }}
{% endmacro %}


{% macro _orphans(rule, source, alias) %}
  {% set parents = [rule.parent] if rule.parent else [source.rows, source.existing] | select | list %}
  {% set join -%}
    left join (
      select distinct {{ alias }}_key from (
        {%- for parent in parents %}
        {{ 'union all ' if not loop.first }}select {{ rule.field }} as {{ alias }}_key
        from {{ parent }}{{ ' as ' ~ source.name if not rule.parent }}
        {%- endfor %}
      ) as {{ alias }}_parents
    ) as {{ alias }} on ({{ rule.key }}) = {{ alias }}_key
  {%- endset %}
  {% set counted = [rule.scope, rule.among or '(' ~ rule.key ~ ') is not null'] | select | join(') and (') %}
  {{ return({'violation': '(' ~ counted ~ ') and ' ~ alias ~ '_key is null', 'joins': [join]}) }}
{% endmacro %}


{% macro _duplicates(write, rule, source, alias) %}
  {% set counted = sluice._counts_as_duplicate(rule) %}
  {% set partition = 'partition by ' ~ (([counted] if rule.scope or rule.among else []) + rule['keys']) | join(', ') %}
  {% if rule.keep_first_by %}
    {% set order = sluice._ordering(rule.keep_first_by) ~ (', _sluice__print, _sluice__copy' if source.numbered else '') %}
    {% set in_source = 'row_number() over (' ~ partition ~ ' order by ' ~ order ~ ') > 1' %}
  {% elif rule.keep_one_copy and source.numbered %}
    {% set in_source = '(_sluice__copy > 1 or min(_sluice__print) over (' ~ partition
      ~ ') <> max(_sluice__print) over (' ~ partition ~ '))' %}
  {% else %}
    {% set in_source = 'count(*) over (' ~ partition ~ ') > 1' %}
  {% endif %}
  {% if source.placed %}
    {% set in_source = '_sluice__placed = 0 and (' ~ in_source ~ ' or max(_sluice__placed) over (' ~ partition ~ ') = 1)' %}
  {% endif %}
  {% if not source.existing or not sluice._looks_at_the_table(write, rule) %}
    {{ return({'violation': counted ~ ' and ' ~ in_source, 'joins': []}) }}
  {% endif %}
  {% set in_table = sluice._duplicates_in_table(write.strategy, rule, source, alias, counted) %}
  {{ return({'violation': counted ~ ' and (' ~ in_source ~ ' or ' ~ in_table.violation ~ ')', 'joins': in_table.joins}) }}
{% endmacro %}


{# Whether a row is among those that a rule compares. #}
{% macro _counts_as_duplicate(rule) %}
  {{ return('coalesce((' ~ [rule.scope, rule.among, 'true'] | select | join(') and (') ~ '), false)') }}
{% endmacro %}


{# Whether a row's keys are taken by a stored row that the write will leave there. In a cautious pass, those are all
   but the rows that this very row replaces. #}
{% macro _duplicates_in_table(strategy, rule, source, alias, counted) %}
  {% set keys = [] %}
  {% for term in rule['keys'] %}
    {% do keys.append((term, rule.test.type != 'dbt.unique')) %}
  {% endfor %}
  {% set left = sluice._rows_left(strategy, source.existing, none if source.cautious else source.rows) ~ ' as ' ~ source.name %}
  {% set taken = sluice._join_count(left, counted, keys, alias) %}
  {% if not source.cautious or not strategy.replaced_by %}
    {{ return({'violation': alias ~ '_rows > 0', 'joins': [taken]}) }}
  {% endif %}
  {% set replaceable = counted ~ ' and ' ~ (strategy.reach or 'true') %}
  {% set own = sluice._join_count(left, replaceable, keys + sluice._replacing_keys(strategy), alias ~ '_own') %}
  {{ return({'violation': alias ~ '_rows > coalesce(' ~ alias ~ '_own_rows, 0)', 'joins': [taken, own]}) }}
{% endmacro %}


{# A join that adds `<alias>_rows`: how many of `rows` meet `condition` and have the same `keys`, or NULL for none.
   A key is its SQL, and whether NULL matches NULL in it. #}
{% macro _join_count(rows, condition, keys, alias) -%}
left join (
      select {% for term, _ in keys %}{{ term }} as {{ alias }}_key_{{ loop.index }}, {% endfor %}count(*) as {{ alias }}_rows
      from {{ rows }}
      where {{ condition }}
      group by {{ range(1, keys | length + 1) | join(', ') }}
    ) as {{ alias }}
    {%- for term, nulls_match in keys %}
      {{ 'on' if loop.first else 'and' }} {{ sluice._equal(term, alias ~ '_key_' ~ loop.index, nulls_match) }}
    {%- endfor %}
{%- endmacro %}


{# A query that gives, under this `name`, how many rows of a source break a rule. A group is quicker than a window.
   Rows that are `stored` need no `keep_first_by` to be counted, and may lack its columns. #}
{% macro _broken_rows_sql(write, rule, source, name) %}
  {% set orders = rule.keep_first_by and not source.stored %}
  {% if rule.kind == 'duplicates' and not orders and not (source.existing and sluice._looks_at_the_table(write, rule)) %}
    {{ return(sluice._duplicate_rows_sql(rule, source.rows ~ ' as ' ~ source.name, name)) }}
  {% endif %}
  {{ return(sluice._flagged_rows_sql(write, rule, source, name)) }}
{% endmacro %}


{% macro _flagged_rows_sql(write, rule, source, name) -%}
{%- set alone = {'violation': rule.violation, 'joins': []} if rule.kind == 'row' else sluice._set_violation(write, rule, source, 0) -%}
  select count(*) as {{ name }}
  from (
    select {{ alone.violation }} as _sluice__broken
    from {{ source.rows }} as {{ source.name }}
    {{ alone.joins | join('\n    ') }}
  ) as _sluice_flagged
  where _sluice__broken
{%- endmacro %}


{% macro _duplicate_rows_sql(rule, rows, name) -%}
  select coalesce(sum(_sluice__copies{{ ' - 1' if rule.keep_first_by }}), 0) as {{ name }}
  from (
    select count(*) as _sluice__copies
    from {{ rows }}
    where {{ sluice._counts_as_duplicate(rule) }}
    group by {{ rule['keys'] | join(', ') }}
    having count(*) > 1
  ) as _sluice_repeated
{%- endmacro %}
