{# Names of columns on their way into SQL. #}

{% macro _quoted(name) %}
  {{ return(adapter.dispatch('quote_names', 'sluice')([name])[0]) }}
{% endmacro %}

{% macro default__quote_names(names) %}
  {% set quoted = [] %}
  {% for name in names %}
    {% do quoted.append(adapter.quote(name)) %}
  {% endfor %}
  {{ return(quoted) }}
{% endmacro %}


{# Where bare names fold to upper case, the ids of these names, or the names that have these ids. Elsewhere they are the same. #}
{% macro _swapped_case(texts) %}
  {% if sluice._traits().folds_to != 'upper' %}
    {{ return(texts) }}
  {% endif %}
  {% set swapped = [] %}
  {% for text in texts %}
    {% do swapped.append(text.swapcase()) %}
  {% endfor %}
  {{ return(swapped) }}
{% endmacro %}


{# In quotes, the names of the columns that have these `ids`. sluice knows its own columns by their ids. #}
{% macro _quoted_ids(ids) %}
  {{ return(adapter.dispatch('quote_names', 'sluice')(sluice._swapped_case(ids))) }}
{% endmacro %}


{% macro _quoted_id(id) %}
  {{ return(sluice._quoted_ids([id])[0]) }}
{% endmacro %}


{# A bare name in quotes, so that `user` or `group` means the column. Any other SQL stays as it is. #}
{% macro _as_column(term) %}
  {% if not modules.re.match('^[A-Za-z_]\\w*$', term) %}
    {{ return(term) }}
  {% endif %}
  {{ return(sluice._quoted_id(term | lower if sluice._traits().folds_to else term)) }}
{% endmacro %}


{# Those of `columns` that sluice's own SQL could not read, because a query or the model's `table` has the same name. #}
{% macro _hidden_columns(columns, table) %}
  {% set aliases = sluice._own_aliases() + [table | lower] if sluice._traits().aliases_hide_columns else [] %}
  {{ return(columns | selectattr('id', 'in', aliases) | list) }}
{% endmacro %}


{# The aliases that stand in a `from` from which a model's columns are read. #}
{% macro _own_aliases() %}
  {{ return([
    'again', 'changes', 'compared', 'converted', 'copied', 'copies', 'counted', 'current_versions', 'decided', 'decisions',
    'discarded', 'drawn', 'failing', 'fitted', 'flagged', 'folded', 'given', 'held', 'judged', 'keyed', 'new_rows',
    'numbered', 'offered', 'others', 'passing', 'printed', 'ranked', 'related', 'removed', 'replaced', 'scoped', 'spared',
    'stored', 'tested', 'versions', 'waivers', 'withheld', 'written',
  ]) }}
{% endmacro %}
