{# The rows of a stage that the table `judged` does not withhold, to put after `from`. #}
{% macro _rows_left_by(stage, judged) %}
  {% if stage.row_id %}
    {{ return(sluice._sift(stage, 'select _sluice__row from ' ~ judged ~ ' where _sluice__fate is not null')) }}
  {% endif %}
  {{ return('(select * from ' ~ judged ~ ' where _sluice__fate is null)') }}
{% endmacro %}


{# A query for the rows of a judgement that are not withheld, with the model's columns and `_sluice__held`. Only a stage
   without a `row_id` can have rows from the quarantine. #}
{% macro _passing_sql(stage, judgement) %}
  {% set held = '_sluice__held' if judgement.rows and not stage.row_id else sluice._null_text() ~ ' as _sluice__held' %}
  {{ return('select ' ~ sluice._column_list(stage.columns) ~ ', ' ~ held ~ ' from ' ~ judgement.left ~ ' as _sluice_passing') }}
{% endmacro %}
