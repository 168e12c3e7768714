{# What `sluice.expect_valid` means. Each engine's casts accept other texts, and some throw, so none is used. #}

{% macro _is_invalid(arguments, entry=none) %}
  {% set format = sluice._format_named(arguments.format) %}
  {% set text = 'cast((' ~ arguments.column_name ~ ') as ' ~ dbt.type_string() ~ ')' %}
  {% if format == 'json' %}
    {{ return('not ' ~ sluice._is_json(text)) }}
  {% endif %}
  {{ return('not ' ~ sluice._matches_whole(text, arguments.get('pattern') or sluice._format_patterns()[format])) }}
{% endmacro %}


{% macro _format_named(given) %}
  {% set word = sluice._word(given) | replace('_', '') %}
  {{ return({'int': 'integer', 'bool': 'boolean', 'datetime': 'timestamp', 'numeric': 'number'}.get(word, word)) }}
{% endmacro %}


{% macro _check_format(arguments, entry=none) %}
  {% set formats = (sluice._format_patterns() | list + ['json']) | sort %}
  {% set format = sluice._format_named(arguments.format) %}
  {% if arguments.get('pattern') %}
    {% set usable = arguments.format is none and arguments.pattern is string %}
    {{ return([] if usable else ['`pattern` has to be text, and takes the place of `format`.']) }}
  {% elif arguments.format is none %}
    {{ return(['it needs the argument `format`, or a `pattern`.']) }}
  {% elif format in formats %}
    {{ return([]) }}
  {% endif %}
  {% set meant = sluice._slip_for(format, formats) %}
  {{ return(['`format` is ' ~ tojson(arguments.format) ~ '. Write ' ~ (meant ~ ', or another of ' if meant else 'one of ')
    ~ formats | join(', ') ~ '.']) }}
{% endmacro %}


{# Letters and digits are spelled out, since `\d` and ignoring case take in other scripts on some engines. A group
   repeats a bounded number of times, since Java recurses on each and would overflow its stack. #}
{% macro _format_patterns() %}
  {% set octet = '(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])' %}
  {% set label = '[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?' %}
  {% set atom = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+" %}
  {% set host = '(?:[A-Za-z0-9_][A-Za-z0-9_-]*(?:[.][A-Za-z0-9_][A-Za-z0-9_-]*){0,20}[.]?|\\[[0-9A-Fa-f]*:[0-9A-Fa-f:.]+\\])' %}
  {% set zone = '(?:Z|[+-](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)' %}
  {% set time = '(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?' ~ zone ~ '?)?' %}
  {{ return({
    'date': sluice._date_pattern(),
    'timestamp': sluice._date_pattern() ~ '(?:[T ]' ~ time ~ ')?',
    'integer': '[+-]?0*' ~ sluice._digits_up_to('9223372036854775807') ~ '|-0*9223372036854775808',
    'number': '[+-]?(?:[0-9]+(?:[.][0-9]*)?|[.][0-9]+)(?:[eE][+-]?[0-9]+)?',
    'boolean': '[Tt](?:[Rr][Uu][Ee])?|[Ff](?:[Aa][Ll][Ss][Ee])?|[Yy](?:[Ee][Ss])?|[Nn][Oo]?|[01]',
    'uuid': '[0-9A-Fa-f]{8}(?:-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}',
    'email': atom ~ '(?:[.]' ~ atom ~ '){0,31}@(?:' ~ label ~ '[.]){1,20}[A-Za-z][A-Za-z0-9-]*[A-Za-z0-9]',
    'url': '[A-Za-z][A-Za-z0-9+.-]*://(?:[^\\x00-\\x20\\x7f-\\xa0/?#@]+@)?' ~ host
      ~ '(?::[0-9]{1,5})?(?:[/?#][^\\x00-\\x20\\x7f-\\xa0]*)?',
    'ipv4': octet ~ '(?:[.]' ~ octet ~ '){3}',
  }) }}
{% endmacro %}


{# The days of the Gregorian calendar, from the year 0001 to 9999. #}
{% macro _date_pattern() %}
  {% set year = '(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])' %}
  {% set day = '(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)' %}
  {% set fourth = '(?:0[48]|[2468][048]|[13579][26])' %}
  {{ return('(?:' ~ year ~ '-' ~ day ~ '|(?:[0-9]{2}' ~ fourth ~ '|' ~ fourth ~ '00)-02-29)') }}
{% endmacro %}


{# The numbers from 0 to `most`: those with fewer digits, and those that follow it until a smaller digit. #}
{% macro _digits_up_to(most) %}
  {% set choices = ['[0-9]{1,' ~ (most | length - 1) ~ '}', most] %}
  {% for place in range(most | length) if most[place] != '0' %}
    {% do choices.append(most[:place] ~ '[0-' ~ (most[place] | int - 1) ~ '][0-9]{' ~ (most | length - place - 1) ~ '}') %}
  {% endfor %}
  {{ return('(?:' ~ choices | join('|') ~ ')') }}
{% endmacro %}
