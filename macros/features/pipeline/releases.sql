{# A write that releases held rows says so in the log, if an incremental model is built from its own. The event goes ahead of
   the rows, so a run that is killed may have logged a release that did not happen, and never the reverse. #}

{# The statements to send in front of dbt's write. #}
{% macro _announcing_sql(write, stage, judgement) %}
  {% if write.trial or write.node.unique_id not in sluice._pipeline().feeding %}
    {{ return([]) }}
  {% endif %}
  {% set held = sluice._rows_where('select * from ' ~ judgement.rows ~ ' as _sluice_judged', "_sluice__fate = 'quarantine'") %}
  {% set of_view = sluice._change_in_a_view(write.node, stage.columns, held if judgement.counts.quarantined else none)
    if write.mode == 'view' else {'events': []} %}
  {% set releases = judgement.counts.released or of_view.lost_some or sluice._may_have_released(write, stage, judgement) %}
  {% set events = of_view.events + ([sluice._event_of(write.node, 'release')] if releases else []) %}
  {% do sluice._remember('released:' ~ write.node.unique_id, true) if releases %}
  {% set logging = sluice._append_events_sql(write.stamp, events) if events else none %}
  {{ return(sluice._ahead_of_the_write(sluice._beside_the_write_sql(write, sluice._event_log(), logging)) if events else []) }}
{% endmacro %}


{# A row that a rebuild no longer withholds may be among the written ones with other values, even another key. Nothing can be
   compared when a view becomes a table, or a table a view. #}
{% macro _may_have_released(write, stage, judgement) %}
  {% set quarantine = stage.quarantine %}
  {% if quarantine.relation and (quarantine.relation.type == 'view') != (write.mode == 'view') %}
    {{ return(true) }}
  {% endif %}
  {% set rebuilds = write.mode in ['full', 'refresh'] and quarantine.related %}
  {{ return(rebuilds and sluice._count_rows('(' ~ sluice._no_longer_withheld_sql(write, stage, judgement.rows, in_any_form=true) ~ ')')) }}
{% endmacro %}
