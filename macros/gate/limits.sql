{# The two limits that hold for a rule which withholds rows and has no `error_if` of its own. A write is blocked if it would
   leave its table empty, or if rules from a default withhold over a tenth of its rows, and at least 100. #}

{# The `verdicts`, in which each rule that a limit stops has an error. For those in shadow it is what they would have. #}
{% macro _within_limits(write, stage, counts, verdicts) %}
  {% set offered = counts.input - counts.discarded - (counts.old if write.mode == 'incremental' else 0) %}
  {% set stopped = {} %}
  {% for shadow in [false, true] %}
    {% set broken = verdicts | selectattr('failed') | map(attribute='rule') | selectattr('shadow', 'equalto', shadow) | list %}
    {% set limited = sluice._limited_rules(broken) %}
    {% set withheld, by_default = (counts.would_drop, counts.would_by_default) if shadow else (counts.dropped, counts.by_default) %}
    {% if limited and offered and withheld == counts.input and sluice._would_be_empty(write, stage) %}
      {% for rule in limited %}
        {% do stopped.update({rule.name: 'every offered row is withheld (' ~ sluice._figure(counts.input) ~ '), which would leave the '
          ~ 'table empty. To allow that, give the rule `error_if: ">100%"`.'}) %}
      {% endfor %}
    {% elif limited and by_default >= 100 and by_default * 10 > offered %}
      {% for rule in limited if rule.test.defaulted %}
        {% do stopped.update({rule.name: 'rules from a default withhold ' ~ sluice._figure(by_default) ~ ' of '
          ~ sluice._amount(offered, 'row') ~ ', which is over 10%. For another limit, set an `error_if` beside the default.'}) %}
      {% endfor %}
    {% endif %}
  {% endfor %}
  {% set limited = [] %}
  {% for verdict in verdicts %}
    {% set reason = stopped.get(verdict.rule.name) %}
    {% do limited.append(dict(verdict, status='error', message=reason) if reason else verdict) %}
  {% endfor %}
  {{ return(limited) }}
{% endmacro %}


{% macro _limited_rules(rules) %}
  {% set withholding = rules | selectattr('declared', 'in', ['drop', 'quarantine']) | rejectattr('overridden') %}
  {{ return(withholding | rejectattr('test.own_error_if') | selectattr('test.severity', 'equalto', 'error') | list) }}
{% endmacro %}


{# Whether the table has no row after a write that stores none. Other batches may fill a microbatch's table. #}
{% macro _would_be_empty(write, stage) %}
  {% if write.batch_id or write.mode != 'incremental' %}
    {{ return(not write.batch_id) }}
  {% endif %}
  {% set left = sluice._rows_left(write.strategy, stage.table, none) %}
  {{ return(not sluice._fetch('select 1 as found from ' ~ left ~ ' as _sluice_left limit 1')) }}
{% endmacro %}
