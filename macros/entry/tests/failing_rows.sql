{# The query of `sluice.expect` and `sluice.expect_all`: whole rows that break an entry, with its name if `named`. #}
{% macro _failing_rows(rows, entries, named) %}
  {% if not execute %}
    {{ return('select * from ' ~ rows) }}
  {% endif %}
  {% set test = sluice._test_of(model.unique_id) %}
  {% set problems, rules = [], [] %}
  {% for entry in entries %}
    {% if entry.problem %}
      {% do problems.append(sluice._problem('test ' ~ model.name, entry.name, entry.problem)) %}
    {% endif %}
    {% do rules.append(dict(entry, kind='row', name=entry.name or model.name)) %}
  {% endfor %}
  {% do sluice._refuse(problems) %}
  {% if not test.action and rules | selectattr('action') | list %}
    {% do exceptions.warn('sluice: test ' ~ model.name ~ ' has no on_violation of its own, so it is an ordinary test, and the '
      ~ 'on_violation column of its rule table is not enforced. Give the test one to enforce them.') %}
  {% endif %}

  {% set windows = [] %}
  {% for rule in rules if sluice._beyond_the_row(rule.violation) == 'a window' %}
    {% do windows.append(rule) %}
  {% endfor %}
  {% if named or windows %}
    {% set flagged = 'select *, ' ~ sluice._broken_names(rules) ~ ' as _sluice_rules\nfrom ' ~ rows %}
    {% set sql = 'select * from (\n' ~ flagged ~ '\n) as _sluice_flagged\nwhere ' ~ sluice._breaks_any(rules, '_sluice_rules') %}
  {% else %}
    {% set sql = 'select *\nfrom ' ~ rows ~ '\nwhere ' ~ rules[0].violation %}
  {% endif %}
  {{ return(sql) }}
{% endmacro %}
