{# The record of one write, which no step changes:
     node, relation, batch_id    what is written
     stamp, invocation           when, and by which run
     mode        `full` (a table), `refresh` (an incremental model or a snapshot built whole), `incremental` or `view`
     strategy    see `_strategy`. A table or a view has one with no key
     replay      whether held rows are offered too
     behind      whether the query reads everything, to catch up
     trial       whether the run reads a part of its input only, and so is not logged
     zone        the session's time zone, on the ticket of a write that has a pre-hook or a header #}
{% macro _new_write(node) %}
  {% set materialized = node.config.materialized %}
  {% set grows = materialized in ['incremental', 'snapshot'] %}
  {% set incremental = sluice._existing(this) if materialized == 'snapshot' else grows and is_incremental() %}
  {% set strategy = sluice._strategy(node) if grows else sluice._no_strategy() %}
  {{ return({
    'node': node, 'relation': this, 'batch_id': model.batch.id if model.batch else none,
    'stamp': sluice._now(), 'invocation': invocation_id,
    'mode': 'incremental' if incremental else 'refresh' if grows else 'full' if materialized == 'table' else materialized,
    'strategy': sluice._batch_strategy(strategy, node, model.batch) if model.batch and strategy.name == 'microbatch' else strategy,
    'replay': true if incremental and sluice._switch('sluice_replay') and sluice._can_replay(node, strategy) else false,
    'behind': sluice._recall('behind:' ~ node.unique_id),
    'trial': sluice._trial_run(), 'zone': none,
  }) }}
{% endmacro %}


{# A replay needs a quarantine to take rows from, and a strategy that can write them safely. #}
{% macro _can_replay(node, strategy) %}
  {{ return(sluice._own_companion(this, 'quarantine') and not sluice._no_replay_because(node, strategy)) }}
{% endmacro %}


{# Whether a write takes the rows that people have decided on out of the quarantine, and offers them after its batch. #}
{% macro _offers_decided_rows(node, strategy) %}
  {{ return(node.config.materialized == 'incremental' and not sluice._no_replay_because(node, strategy)) }}
{% endmacro %}


{# Why none of a model's held rows can be replayed, with what to do instead, or none. #}
{% macro _no_replay_because(node, strategy) %}
  {% if strategy.replaces_range or node.config.get('incremental_strategy') == 'microbatch' %}
    {{ return('replay cannot work with the strategy ' ~ node.config.incremental_strategy ~ ', which writes whole ranges: the held '
      ~ 'rows would replace the good rows around them. Run the range again instead, without sluice_replay.') }}
  {% elif not strategy.plain %}
    {{ return('replay cannot tell what this ' ~ strategy.name ~ ' would do with a held row. '
      ~ 'Offer the rows again from their source, without sluice_replay.') }}
  {% elif sluice._as_list(sluice._meta(node).get('quarantine_exclude')) %}
    {{ return('replay would write NULL for the columns in `quarantine_exclude`. Offer the rows again from their source.') }}
  {% endif %}
  {{ return(none) }}
{% endmacro %}


{# A microbatch's strategy replaces its own range. The stored rows `ahead` of it are those that a later batch of this run replaces. #}
{% macro _batch_strategy(strategy, node, batch) %}
  {% set time, last = node.config.event_time, sluice._option('event_time_end') %}
  {% set start, end = sluice._batch_bound(batch.event_time_start), sluice._batch_bound(batch.event_time_end) %}
  {% set range = 'coalesce(' ~ time ~ ' >= ' ~ start ~ ' and ' ~ time ~ ' < ' ~ end ~ ', false)' %}
  {% set ahead = time ~ ' >= ' ~ end ~ (' and ' ~ time ~ ' < ' ~ sluice._batch_bound(last) if last else '') %}
  {{ return(dict(strategy, range=range, reach=range, ahead=ahead)) }}
{% endmacro %}
