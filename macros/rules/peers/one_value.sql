{# Violations of the peer tests that judge one column or expression.

    Arguments go into the SQL as the real tests put them there: without brackets, and not escaped again.
    Anything else would change which rows fail. #}

{# Narrows a violation to `row_condition`. Unlike `and`, `case` never evaluates it for the other rows, where it
    may throw. #}
{% macro _under_row_condition(args, violation) %}
  {% if not args.get('row_condition') %}
    {{ return(violation) }}
  {% endif %}
  {{ return('case when ' ~ sluice._as_written(args.row_condition) ~ ' then ' ~ violation ~ ' else false end') }}
{% endmacro %}


{# The violation of a test that wants `condition` to hold and lets NULL pass, as nearly all of them do. #}
{% macro _unless(args, condition) %}
  {{ return(sluice._under_row_condition(args, 'not (' ~ sluice._as_written(condition) ~ ')')) }}
{% endmacro %}


{% macro _outside_range(args, entry) %}
  {% set subject = sluice._as_written(args.get('expression') or args.column_name) %}
  {% set subject = 'length(' ~ subject ~ ')' if entry.get('of_length') else subject %}
  {% set or_equal = '=' if args.get('inclusive', true) and not args.get('strictly') else '' %}
  {% set bounds = [] %}
  {% for operator, bound in [('>', args.min_value), ('<', args.max_value)] if bound is not none %}
    {% do bounds.append(subject ~ ' ' ~ operator ~ or_equal ~ ' ' ~ sluice._as_written(bound)) %}
  {% endfor %}
  {{ return(sluice._unless(args, bounds | join(' and '))) }}
{% endmacro %}


{# Declared on a column, the expression is the rest of a condition: `>= 0`. #}
{% macro _false_expression(args, entry) %}
  {{ return(sluice._unless(args, (args.column_name or '') ~ ' ' ~ args.expression)) }}
{% endmacro %}


{# The real test selects the value under the name `expression`, so `test_condition` may use that name again. #}
{% macro _false_test_condition(args, entry) %}
  {% set value = '(' ~ sluice._as_written(args.expression) ~ ')' %}
  {% set pieces = [] %}
  {% for _, piece in sluice._sql_pieces('expression ' ~ sluice._as_written(args.test_condition)) %}
    {% do pieces.append(value if piece | lower == 'expression' else piece) %}
  {% endfor %}
  {{ return(sluice._unless(args, pieces | join)) }}
{% endmacro %}


{% macro _wrong_nullness(args, entry) %}
  {% set wrong = ' is null' if entry.get('negated') else ' is not null' %}
  {{ return(sluice._under_row_condition(args, args.column_name ~ wrong)) }}
{% endmacro %}


{% macro _wrong_length(args, entry) %}
  {{ return(sluice._unless(args, 'length(' ~ args.column_name ~ ') = ' ~ args.value)) }}
{% endmacro %}


{% macro _empty_string(args, entry) %}
  {{ return(('trim(' ~ args.column_name ~ ')' if args.trim_whitespace == true else args.column_name) ~ " = ''") }}
{% endmacro %}


{# The real tests join the column to the set, so NULL is in no set: it fails `in_set` and passes `not_in_set`. #}
{% macro _wrong_side_of_set(args, entry) %}
  {% set members = [] %}
  {% for value in args.get('value_set') or args['values'] %}
    {% if not args.get('quote_values', args.get('quote')) %}
      {% do members.append(sluice._as_written(value)) %}
    {% elif entry.get('as_text') %}
      {% do members.append('cast(' ~ sluice._test_literal(value) ~ ' as ' ~ dbt.type_string() ~ ')') %}
    {% else %}
      {% do members.append(sluice._test_literal(value)) %}
    {% endif %}
  {% endfor %}
  {% set is_member = '(' ~ args.column_name ~ ') in (' ~ members | join(', ') ~ ')' %}
  {% set violation = is_member if entry.get('negated') else 'not coalesce(' ~ is_member ~ ', false)' %}
  {{ return(sluice._under_row_condition(args, violation)) }}
{% endmacro %}


{# `match_on` joins the conditions after each is negated: `not_match` with `any` wants one pattern to miss. #}
{% macro _pattern_mismatch(args, entry) %}
  {% set given = args[entry.patterns] %}
  {% set conditions = [] %}
  {% for pattern in (given if 'match_on' in args else [given]) %}
    {% set text = sluice._literal(pattern) if args.get('is_raw') and sluice._has_raw_patterns() else sluice._test_literal(pattern) %}
    {% if 'flags' in args %}
      {% set matches = sluice._peer_regex_matches(args.column_name, text, args.flags) %}
    {% else %}
      {% set matches = args.column_name ~ ' like ' ~ text %}
    {% endif %}
    {% do conditions.append('not (' ~ matches ~ ')' if entry.negated else matches) %}
  {% endfor %}
  {{ return(sluice._unless(args, conditions | join(' and ' if args.get('match_on') == 'all' else ' or '))) }}
{% endmacro %}
