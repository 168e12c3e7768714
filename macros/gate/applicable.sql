{# A rule that came from a default, or that is in shadow, must not fail a model that builds without sluice. Some things
   that would are seen only once the rows are staged. Its test is then left out of this write, with all its rules, and
   runs as an ordinary test. The run says so. #}

{% macro _applicable_rules(write, rules, stage) %}
  {% set lenient = rules | selectattr('shadow') | list + rules | rejectattr('shadow') | selectattr('test.defaulted') | list %}
  {% if stage.obstacles and (lenient | length < rules | length or stage.published != stage.columns) %}
    {% do sluice._refuse(stage.obstacles) %}
  {% elif stage.obstacles %}
    {% do log('sluice: ' ~ stage.obstacles | join(' ') ~ ' Until then its rules are not applied, and only its tests run.', info=true) %}
    {{ return([]) }}
  {% endif %}
  {% set left_out = [] %}
  {% for rule, reason in (sluice._inapplicable(write, lenient, stage) if lenient else []) %}
    {% do sluice._leave_out(write.node, rule.name, reason) %}
    {% do left_out.append(rule.test.id) %}
  {% endfor %}
  {{ return(rules | rejectattr('test.id', 'in', left_out) | list) }}
{% endmacro %}


{# Those of `rules` that cannot be applied, each with the reason. A hook may add a column after the write. #}
{% macro _inapplicable(write, rules, stage) %}
  {% set found, risky = [], [] %}
  {% for rule in rules %}
    {% set column = rule.arguments.get('column_name') or '' %}
    {% if sluice._is_name(column) and not sluice._column_named(stage.columns, column) %}
      {% do found.append((rule, "the model's query has no column " ~ column)) %}
    {% elif rule.kind in ['table', 'orphans'] and sluice._trial_run() %}
      {% do found.append((rule, 'it needs all rows, and this run reads a part of its input only')) %}
    {% elif rule.kind != 'table' and not sluice._can_survey([rule], stage.columns) %}
      {% do risky.append(rule) %}
    {% endif %}
  {% endfor %}
  {% if risky %}
    {% set source = sluice._source(stage.rows, sluice._name_for_rows(write.node, sluice._sql_of(risky))) %}
    {% for rule, fails in zip(risky, sluice._failing_probes(sluice._probes(write, risky, source))) if fails %}
      {% do found.append((rule, 'the engine cannot evaluate it on these rows')) %}
    {% endfor %}
  {% endif %}
  {{ return(found) }}
{% endmacro %}
