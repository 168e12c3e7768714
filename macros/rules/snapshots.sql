{# What the config of a snapshot says of its table. #}

{# The names of the columns that dbt adds, by their usual names. #}
{% macro _snapshot_columns(node) %}
  {% set renamed = node.config.get('snapshot_meta_column_names') or {} %}
  {% set names = {} %}
  {% for name in ['dbt_valid_from', 'dbt_valid_to', 'dbt_scd_id', 'dbt_updated_at', 'dbt_is_deleted'] %}
    {% do names.update({name: renamed.get(name) or name}) %}
  {% endfor %}
  {{ return(names) }}
{% endmacro %}


{# SQL that is true for the record of a deletion. Some adapters mark it with a boolean, and some with text. #}
{% macro _is_deletion_record(node, qualifier='') %}
  {% set mark = 'cast(' ~ qualifier ~ sluice._snapshot_columns(node).dbt_is_deleted ~ ' as ' ~ dbt.type_string() ~ ')' %}
  {{ return('coalesce(lower(' ~ mark ~ ") = 'true', false)") }}
{% endmacro %}


{# The rows of a snapshot's table that are the current versions of their keys, to put after `from`. #}
{% macro _current_versions(node, table) -%}
{%- set valid_to, still_valid = sluice._snapshot_columns(node).dbt_valid_to, node.config.get('dbt_valid_to_current') -%}
(
  select * from {{ table }}
  where ({{ valid_to }} is null{{ ' or ' ~ valid_to ~ ' = ' ~ still_valid if still_valid }})
  {%- if node.config.get('hard_deletes') == 'new_record' %}
    and not {{ sluice._is_deletion_record(node) }}
  {%- endif %}
) as _sluice_current_versions
{%- endmacro %}


{# A snapshot's strategy, in the form of `_strategy`. A written row ends the version before it, and removes none. #}
{% macro _snapshot_strategy(node) %}
  {% set key = sluice._key_terms(node.config) %}
  {{ return({
    'name': 'snapshot', 'keeps_history': true, 'key': key, 'replaced_by': key, 'versions_by': key, 'reach': 'true', 'range': none,
    'plain': false, 'null_keys_match': false, 'replaces_range': false, 'only_updates': [], 'never_updates': [],
  }) }}
{% endmacro %}


{% macro _snapshot_rule_problems(test, node) %}
  {% set problems = [] %}
  {% set declared = (test.arguments.values() | list + [test.where]) | join(' ') | lower %}
  {% for name in sluice._snapshot_columns(node).values() if name | lower in modules.re.findall('\\w+', declared) %}
    {% do problems.append('it reads ' ~ name ~ ", which dbt adds after the gate. A rule judges the rows of the snapshot's query. "
      ~ 'Leave that column out, or set `on_violation: none` to keep a test of the history.') %}
  {% endfor %}
  {{ return(problems) }}
{% endmacro %}


{% macro _records_deletions(node) %}
  {{ return(node.config.get('hard_deletes') in ['invalidate', 'new_record'] or node.config.get('invalidate_hard_deletes')) }}
{% endmacro %}


{# The models with rules from which a snapshot's rows come. One that tracks hard deletes passes the gate for their sake. #}
{% macro _withholding_ancestors(node) %}
  {% set models = [] %}
  {% for parent in sluice._ancestors(node, ['table', 'incremental', 'view', 'ephemeral'], read_only=true)
    if parent.resource_type == 'model' %}
    {% set has_rules = sluice._has_rules(parent.unique_id) and not sluice._is_native(parent) %}
    {% do models.append(parent) if has_rules and sluice._tests_of(parent) | selectattr('enforced') | list %}
  {% endfor %}
  {{ return(models) }}
{% endmacro %}
