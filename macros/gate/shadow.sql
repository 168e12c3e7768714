{# A rule in shadow withholds and blocks nothing. These macros count what it would have done, and tell of that. #}

{# Numbers for `_wanted_counts`. #}
{% macro _shadow_counts(shadows, old) %}
  {% set keeping = shadows | selectattr('declared', 'equalto', 'quarantine') | list %}
  {% set withholding = keeping + shadows | selectattr('declared', 'equalto', 'drop') | list %}
  {{ return([
    ('would_drop', none, '_sluice__fate is not null or ' ~ sluice._breaks_any(withholding)),
    ('would_quarantine', none, "_sluice__fate = 'quarantine' or " ~ sluice._breaks_any(keeping)),
    ('would_by_default', none, sluice._new_under_a_default(shadows, old)),
  ]) }}
{% endmacro %}


{# For the end of a run: what the rules in shadow found in the writes of these nodes. #}
{% macro _summarize_shadows(ids) %}
  {% set lines, quiet, unjudged = [], {}, [] %}
  {% for id in ids | sort %}
    {% do unjudged.extend(sluice._unjudged_shadows(graph.nodes[id])) %}
    {% for ticket in sluice._tickets_of(id).values() %}
      {% set verdicts = ticket.verdicts | selectattr('rule.shadow') | list %}
      {% for verdict in verdicts %}
        {% set key = id ~ ':' ~ verdict.rule.name %}
        {% do quiet.update({key: quiet.get(key, true) and not verdict.failed and verdict.status == 'pass'}) %}
      {% endfor %}
      {% do lines.extend(sluice._shadow_lines(ticket, verdicts)) %}
    {% endfor %}
  {% endfor %}
  {% if quiet or unjudged %}
    {% set count = quiet.values() | select | list | length %}
    {% set total = count ~ ' of ' ~ sluice._amount(quiet | length, 'rule') ~ ' in shadow found nothing.' %}
    {% set heading = 'sluice: shadow summary. ' ~ total ~ (' If they were enforced:' if lines else '') %}
    {% set missed = ['Not judged in this run: ' ~ unjudged | join(', ') ~ '.'] if unjudged else [] %}
    {% set children = ['These counts leave out the rows downstream whose parents would be withheld.'] if lines else [] %}
    {% do log(([heading] + lines + children + missed) | join('\n  '), info=true) %}
  {% endif %}
{% endmacro %}


{# A model whose rules in shadow were not judged, or those of its rules that were left out. #}
{% macro _unjudged_shadows(node) %}
  {% if not sluice._tests_of(node) | selectattr('shadow') | list or sluice._is_native(node) %}
    {{ return([]) }}
  {% endif %}
  {% set left_out = [] %}
  {% for name, reason in (sluice._recall('left_out:' ~ node.unique_id) or {}).items() %}
    {% do left_out.append('the rule ' ~ name ~ ' of ' ~ node.name ~ ' (' ~ reason ~ ')') %}
  {% endfor %}
  {{ return(left_out or ([] if sluice._tickets_of(node.unique_id).values() | selectattr('verdicts') | list else [node.name])) }}
{% endmacro %}


{% macro _shadow_lines(ticket, verdicts) %}
  {% set blocking = verdicts | selectattr('status', 'equalto', 'error') | list %}
  {% set broken = verdicts | selectattr('failed') | rejectattr('status', 'equalto', 'error') | list %}
  {% if not blocking and not broken %}
    {{ return([]) }}
  {% endif %}
  {% set counts, write = ticket.counts, ticket.write %}
  {% set further = counts.get('would_drop', counts.dropped) - counts.dropped %}
  {% set share = (100 * further / (counts.input or 1)) | round(2) %}
  {% set withheld = sluice._figure(further) ~ ' of ' ~ sluice._amount(counts.input, 'row') ~ ' (' ~ share ~ '%) would be withheld.'
    ~ (' NO ROW WOULD BE LEFT.' if counts.would_drop == counts.input else '') if further else none %}
  {% set blocked = ('The' if further else 'the') ~ ' write would be BLOCKED, and the models after it skipped.' if blocking else none %}
  {% set outcome = [withheld, blocked] | select | join(' ') or 'the same rows would be written, with warnings.' %}
  {% set lines = [write.node.name ~ (', batch ' ~ write.batch_id if write.batch_id else '') ~ ': ' ~ outcome] %}
  {% for verdict in blocking %}
    {% set found = '  - rule ' ~ verdict.rule.name ~ ' (' ~ verdict.rule.declared ~ '): ' ~ sluice._why_it_blocks(verdict) %}
    {% do lines.append([found, verdict.rule.test.message] | select | join(' ')) %}
  {% endfor %}
  {% for line in sluice._broken_rule_lines(broken) %}
    {% do lines.append('  ' ~ line) %}
  {% endfor %}
  {{ return(lines) }}
{% endmacro %}
