{# The decision is recorded first, so a build that meets a discard which stopped half-way finishes it. #}
{% macro _discard(model=none, where=none, reason=none, dry_run=false) %}
  {% set operation = sluice._open_decision(sluice._model_named(model), where, reason, dry_run) %}
  {% set rows = sluice._record_decision(operation, 'discard', {}) %}
  {% if rows and not operation.dry_run %}
    {% set standing = sluice._standing_decisions_of(operation.node, []) %}
    {% do sluice._remove_discarded(operation.write, standing, operation.quarantine) %}
  {% endif %}
  {{ return(sluice._close_decision(operation, 'discarded', rows, ['A build that is offered such a row again drops it.'])) }}
{% endmacro %}
