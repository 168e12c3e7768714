{# The second look, in a write that is amended. The rows were judged as they were offered, and those that passed keep their place.
   Now the batch's withheld and decided rows are judged with their decisions, and after them the rows from the quarantine. The
   table of judged rows then also has:
     _sluice__again       whether the row was judged again, and so is written from this table if it passes
     _sluice__decision    see `_stage_decided_batch`. A row that is discarded or done has the fate `discard`
     _sluice__obstacle    why a row that passes is not written: see `_obstacles`
     _sluice__origin, _sluice__identity, _sluice__moved, and a `_waiver_flag` for each rule that is waived for any row
   A withheld row of the batch has its values as they were offered, since that is how the quarantine knows it. #}

{# Returns the judgement's `rows`, `left` and `counts`, from the table `first`. #}
{% macro _judge_again(write, stage, count, first) %}
  {% set rules = sluice._with_waivers(count.rules | rejectattr('kind', 'equalto', 'table') | list, stage.standing) %}
  {% set judged, amends = sluice._new_stage(write, 'apart' if stage.together else 'stage'), stage.amends or {} %}
  {% set decided = sluice._stage_decided_batch(write, rules, stage, first) if amends.batch else none %}
  {% set of_the_batch = [sluice._unchanged_sql(write, stage, first, decided)]
    + ([sluice._decided_fates_sql(write, rules, stage, decided)] if decided else []) %}
  {% set statistics = sluice._judged_statistics_sql(judged) %}
  {% do sluice._run_all(sluice._try_cast_setup() + sluice._create_stage_sql(judged, of_the_batch | join('\nunion all\n')) + statistics) %}
  {% set apart = {'rows': judged, 'left': sluice._rows_left_by(stage, judged, true), 'amended': true} %}
  {% set from_held = write.replay or (amends.held and sluice._offers_decided_rows(write.node, write.strategy))
    or (stage.quarantine.related and sluice._offers_those_that_go_along(write, stage)) %}
  {% set held = sluice._judge_held_rows(write, rules, stage, apart) if from_held and sluice._has_held_rows(stage) else none %}
  {% do sluice._run_all(statistics) if held %}
  {% set rows = sluice._judge_together(write, rules, stage, apart, held) if stage.together else judged %}
  {% set judgement = dict(apart, rows=rows, left=sluice._rows_left_by(stage, rows, true)) %}
  {% do sluice._mention_staying_rows(write, stage, held, judgement) if held or write.strategy.replaced_by %}
  {{ return(dict(judgement, counts=sluice._amended_counts(write, rules, stage, count, rows))) }}
{% endmacro %}


{% macro _judged_statistics_sql(table) %}
  {{ return(sluice._statistics_sql(table, ['_sluice__fate', '_sluice__held', '_sluice__again', '_sluice__row'])) }}
{% endmacro %}


{# A select list for the table of judged rows, from the SQL for the `values` of the model's columns and for the `own` ones. #}
{% macro _amended_columns(write, stage, values, own) %}
  {% set text, selected = sluice._null_text(), [] + values %}
  {% set usual = {
    '_sluice__row': '_sluice__row',
    '_sluice__broken': '_sluice__broken',
    '_sluice__fate': '_sluice__fate',
    '_sluice__old': '_sluice__old',
    '_sluice__held': text,
    '_sluice__again': 'true',
    '_sluice__decision': sluice._text(''),
    '_sluice__obstacle': text,
    '_sluice__origin': text,
    '_sluice__identity': text,
    '_sluice__moved': text,
  } %}
  {% for name in usual | list + sluice._waiver_flags(stage.standing) %}
    {% do selected.append((own.get(name) or usual.get(name) or 'false') ~ ' as ' ~ name) %}
  {% endfor %}
  {{ return((selected + [sluice._label_of(write, stage)]) | join(',\n  ')) }}
{% endmacro %}


{# The `candidates`, with `_sluice__broken` and `_sluice__fate` for those that meet `condition`, to put after `from`. A rule that
   looks at other rows sees the `passing` ones beside them, and counts on no candidate being written. #}
{% macro _with_new_fates(write, rules, stage, candidates, condition, passing) %}
  {% set names, flags = sluice._column_list(stage.columns), sluice._waiver_flags(stage.standing) %}
  {% set rows -%}
(
  select {{ names }}, {{ (['_sluice__id', '_sluice__placed'] + flags) | join(', ') }}
  from {{ candidates }} as _sluice_again
  where {{ condition }}
  {%- if sluice._comparing_rules(rules) or rules | selectattr('kind', 'equalto', 'orphans') | rejectattr('parent') | list %}
  union all
  select {{ names }}, null, 1{{ ', false' * flags | length }} from {{ passing }} as _sluice_passing
  {%- endif %}
)
  {%- endset %}
  {% set given = sluice._as_stored(write, rules, stage, rows, sluice._as_they_are(['_sluice__id', '_sluice__placed'] + flags)) %}
  {% set existing = sluice._existing_rows(write, stage) %}
  {% set source = dict(given, selected='_sluice__id as _sluice__judged', existing=existing, placed=true, cautious=true) %}
  {% set unusable = sluice._count_broken(write, rules, stage, source).unusable %}
  {% set usable = sluice._without_unusable(write, rules, unusable) if unusable else rules %}
  {{ return('(\nselect * from ' ~ candidates ~ ' as _sluice_again\nleft join (\n' ~ sluice._judged_sql(write, usable, source)
    ~ '\n) as _sluice_fates on _sluice__id = _sluice__judged\n)') }}
{% endmacro %}
