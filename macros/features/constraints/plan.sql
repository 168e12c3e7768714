{# Works out the change that brings a table's constraints in line with the wanted ones. It touches none but sluice's own, and
   knows each by what it forbids. #}

{# What `_read_constraints` finds, with the CHECKs that are sluice's `own`, each a `name`, a `hash` and a `condition`. One table may
   be a model to one project and a source to another, and each leaves the other's alone. #}
{% macro _constraints_on(table, checks_only=false) %}
  {% set found, own = sluice._read_constraints(table.relation, checks_only), [] %}
  {% set is_source = table.node.resource_type == 'source' %}
  {% for name, condition in found.checks.items() if sluice._is_own_constraint(name) and name.startswith('sluice_source__') == is_source %}
    {% do own.append({'name': name, 'hash': name[-8:], 'condition': condition}) %}
  {% endfor %}
  {{ return(dict(found, own=own)) }}
{% endmacro %}


{# Sorts the `wanted` constraints by what the table was `found` to have:
     standing   it has them, though perhaps under another name
     missing    it lacks them
     stale      its own that are not wanted. Those of a call of the hook that cannot be read may be wanted #}
{% macro _compare_constraints(table, wanted, found) %}
  {% set hashes, not_null = found.own | map(attribute='hash') | list, found.not_null | map('lower') | list %}
  {% set standing, missing, stale, known = [], [], [], sluice._hashes_of(wanted) %}
  {% for constraint in wanted %}
    {% set is_set = constraint.column and constraint.column.strip('"`') | lower in not_null %}
    {% set marks = constraint.marker in hashes or (not is_set and sluice._sets_not_null(table, constraint)) %}
    {% set named = dict(sluice._named_constraint(constraint, marks), sets_not_null=marks and not is_set) %}
    {% do standing.append(named) if constraint.hash in hashes or constraint.marker in hashes else missing.append(named) if not is_set %}
  {% endfor %}
  {% for check in found.own if check.hash not in known and not (table.hooks.hidden and check.name.startswith('sluice_hook__')) %}
    {% do stale.append(check) %}
  {% endfor %}
  {{ return({'standing': standing, 'missing': missing, 'stale': stale}) }}
{% endmacro %}


{# A NOT NULL that a person sets beside sluice's must outlive the test. So on a table that lasts, a test gets one only where the
   engine would show that. Elsewhere its CHECK refuses the same rows. #}
{% macro _sets_not_null(table, constraint) %}
  {% set lasts = table.node.config.get('materialized') != 'table' %}
  {{ return(constraint.column and (not lasts or not constraint.test or sluice._records_not_null())) }}
{% endmacro %}


{% macro _named_constraint(constraint, marks) %}
  {{ return(dict(constraint, name=sluice._fitted_name(constraint.stem, '_' ~ (constraint.marker if marks else constraint.hash)))) }}
{% endmacro %}


{% macro _hashes_of(constraints) %}
  {{ return(constraints | map(attribute='hash') | list + constraints | map(attribute='marker') | select | list) }}
{% endmacro %}


{# The change, as `_constraint_statements` takes it, for constraints that were `compared`. It also has those that are `broken` by so
   many stored `rows`, and so cannot be added. It is only an `error` if those rows cannot be counted. #}
{% macro _constraint_change(table, compared, found) %}
  {% set counted = sluice._rows_breaking(compared.missing, table.relation) %}
  {% if counted.error %}
    {{ return(counted) }}
  {% endif %}
  {% set broken, names = counted.constraints | selectattr('rows') | list, found.own | map(attribute='name') | list %}
  {% set held = compared.standing + counted.constraints | rejectattr('rows') | list %}
  {% set add = held | rejectattr('name', 'in', names) | list %}
  {% set twins = found.own | selectattr('hash', 'in', sluice._hashes_of(held)) %}
  {% set renamed = twins | rejectattr('name', 'in', held | map(attribute='name') | list) %}
  {% set drop = [] %}
  {% for check in compared.stale if not broken or (check.condition and check.hash != sluice._stopgap_hash(broken)) %}
    {% do add.extend(sluice._stopgap(table, check, broken) if broken else []) %}
    {% do drop.append(check) %}
  {% endfor %}
  {{ return({
    'add': add, 'drop': renamed | list + drop, 'broken': broken,
    'set_not_null': held | selectattr('sets_not_null') | map(attribute='column') | list,
    'drop_not_null': sluice._not_null_to_lift(table, drop, found),
  }) }}
{% endmacro %}


{# While stored rows keep the `broken` constraints from being added, a stopgap takes the place of an `old` CHECK. It refuses just
   the rows that were refused before and are forbidden still. Returns a list of it. That is empty if the model may be about to lose a
   column which only the old CHECK reads. #}
{% macro _stopgap(table, old, broken) %}
  {% set wanted = broken | map(attribute='condition') | join(' and ') %}
  {% if table.node.config.get('on_schema_change') == 'sync_all_columns'
      and not sluice._columns_in(old.condition, sluice._columns_in(wanted, sluice._columns_of(table.relation))) %}
    {{ return([]) }}
  {% endif %}
  {% set ending = '_in_part_' ~ local_md5(old.name)[:4] ~ '_' ~ sluice._stopgap_hash(broken) %}
  {% set condition = '(' ~ old.condition ~ ') or (' ~ wanted ~ ')' %}
  {{ return([dict(broken[0], name=sluice._fitted_name(broken[0].stem, ending), condition=condition)]) }}
{% endmacro %}


{% macro _stopgap_hash(broken) %}
  {{ return(local_md5('until ' ~ broken | map(attribute='hash') | sort | join)[:8]) }}
{% endmacro %}


{# A NOT NULL goes with the CHECK that marks it, unless a person has made it theirs too. #}
{% macro _not_null_to_lift(table, dropped, found) %}
  {% set columns = [] %}
  {% for name in found.not_null if name | lower not in found['keys'] | map('lower') | list %}
    {% for check in (dropped | selectattr('hash', 'equalto', sluice._not_null_marker(name)) | list)[:1] %}
      {% do columns.append(sluice._quoted(name)) if not sluice._not_null_was_set_again(table.relation, name, check.name) %}
    {% endfor %}
  {% endfor %}
  {{ return(columns) }}
{% endmacro %}


{# The `constraints`, each with how many `rows` of the `source` break it, and the `total` of its rows. Or else an `error`. #}
{% macro _rows_breaking(constraints, source) %}
  {% set sql -%}
select count(*) as total
{%- for constraint in constraints %},
  count(case when not ({{ constraint.condition }}) then 1 end) as breaking_{{ loop.index }}
{%- endfor %}
from {{ source }}
  {%- endset %}
  {% set tried, counted = sluice._attempt(sql, []) if constraints else {'row': {}}, [] %}
  {% for constraint in (constraints if not tried.error else []) %}
    {% do counted.append(dict(constraint, rows=tried.row['breaking_' ~ loop.index] | int)) %}
  {% endfor %}
  {{ return(tried if tried.error else {'constraints': counted, 'total': tried.row.total}) }}
{% endmacro %}


{# Carries a change out. With `tell`, there is a line for each constraint. #}
{% macro _change_constraints(table, change, tell) %}
  {% do sluice._run_all(sluice._constraint_statements(table.node, table.relation, change)) %}
  {% for check in (change.add if tell else []) %}
    {% do sluice._say(table.node.name, check.rule, 'added the constraint ' ~ check.name ~ '.') %}
  {% endfor %}
  {% for check in (change.drop if tell else []) %}
    {% do sluice._say(table.node.name, none, 'dropped the constraint ' ~ check.name ~ '.') %}
  {% endfor %}
{% endmacro %}
