{# Finding the rule that made the count fail. Where an engine cannot catch the error, the end of the run finds it by the
   line that the error points to: see `_rule_to_blame`. #}

{# What `_count_broken` returns. If no rule is to blame, the query is sent as it is, and the engine gives its own error. #}
{% macro _after_a_failed_count(write, rules, stage, source, related) %}
  {% set readings = [] %}
  {% for column in stage.columns %}
    {% do readings.append({'kind': 'row', 'label': '', 'violation': column.quoted ~ ' is null'}) %}
  {% endfor %}
  {% set readable = not sluice._try_count(write, readings, source, none, none).error %}
  {% set unusable = sluice._unusable_among(write, rules, source) if readable else [] %}
  {% if unusable %}
    {{ return({'unusable': unusable}) }}
  {% endif %}
  {% set setup = sluice._try_cast_setup() if source.converts else [] %}
  {{ return({'row': sluice._fetch_after(setup, sluice._count_sql(write, rules, source, related, none))[0]}) }}
{% endmacro %}


{# Each `rule` that cannot be counted, with its `error`. The guard may itself be what the engine refuses. #}
{% macro _unusable_among(write, rules, source) %}
  {% set guard = sluice._guard() %}
  {% set tried = sluice._try_count(write, rules, source, none, guard) %}
  {% if not tried.error or not rules %}
    {{ return([]) }}
  {% elif rules | length > 1 %}
    {% set half = rules | length // 2 %}
    {{ return(sluice._unusable_among(write, rules[:half], source) + sluice._unusable_among(write, rules[half:], source)) }}
  {% endif %}
  {% set error = sluice._try_count(write, rules, source, none, none).error if guard and not tried.threw else tried.error %}
  {{ return([{'rule': rules[0], 'error': error}] if error else []) }}
{% endmacro %}


{# The `rules` without the tests of those that are `unusable`, if all of them may be left out. #}
{% macro _without_unusable(write, rules, unusable) %}
  {% do sluice._stop_for_unusable(write, unusable | rejectattr('rule.lenient') | list) %}
  {% for found in unusable %}
    {% do sluice._leave_out(write.node, found.rule.name, 'the engine cannot evaluate it on these rows') %}
  {% endfor %}
  {{ return(rules | rejectattr('test.id', 'in', unusable | map(attribute='rule.test.id') | list) | list) }}
{% endmacro %}


{% macro _stop_for_unusable(write, unusable) %}
  {% set problems = [] %}
  {% for found in unusable %}
    {% do problems.append(sluice._unusable_rule(write.node, found.rule) ~ ' ' ~ found.error) %}
  {% endfor %}
  {% do sluice._fail('sluice: ' ~ problems | join('\n')) if problems %}
{% endmacro %}
