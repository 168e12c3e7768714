{# The tests whose violating rows sluice can point to, by `<package>.<test>`. An entry lists the `required` and the
   `optional` arguments, and names one macro, which takes the rendered arguments and the entry:
     violation   gives SQL that is true for a row that fails the test
     entries     gives several named rules, each with a `condition` and a `violation`
     duplicates  gives the `keys` that rows must not share, `among` the rows that count
     orphans     gives the `key` that must be a `field` of the `parent`
     measure     judges the rows together: it takes the rule, the write and the rows, and gives a finding, which has
                 `failures`, a `message`, `unjudged` if it could not tell, and perhaps `records`: statements that go with
                 the write's log rows, and fill the table `recorded_in`
   `check` names a macro that lists what is wrong with the arguments. When the macro `whole_table_if` says so,
   the test judges the rows together, like every test that is not here.

   A measure is an error from `errors_from` failures on. It `ages` if its verdict changes with the clock, and
   `needs_log` if it reads the model's past writes and not its rows.

   A feature adds the test `sluice.<name>` by having a macro `_rule_kind__<name>` that returns its entry, which is
   then marked as `added`. #}
{% macro _catalogue_entry(type) %}
  {% set package, name = type.split('.') %}
  {% if package == 'sluice' and sluice['_rule_kind__' ~ name] is defined %}
    {{ return(dict(sluice['_rule_kind__' ~ name](), added=true)) }}
  {% endif %}
  {# dbt compiles a macro when it is first called, so a run that has only the common tests is spared the others. #}
  {{ return(sluice._common_tests().get(type) or sluice._known_tests().get(type)) }}
{% endmacro %}


{% macro _known_tests() %}
  {{ return(sluice._recall('catalogue') or sluice._remember('catalogue', dict(sluice._common_tests(), **sluice._peer_tests()))) }}
{% endmacro %}


{% macro _common_tests() %}
  {% set sluice_options = {'allow_null': false, 'column_name': none} %}
  {{ return({
    'sluice.expect': {'required': ['condition'], 'optional': sluice_options, 'entries': '_expect_entries'},
    'sluice.expect_all': {
      'required': [], 'optional': dict(sluice_options, rules=none, rules_from=none, tag=none), 'entries': '_expect_all_entries',
    },
    'dbt.not_null': {'required': ['column_name'], 'optional': {}, 'violation': '_is_null'},
    'dbt.accepted_values': {
      'required': ['column_name', 'values'], 'optional': {'quote': true}, 'violation': '_is_not_accepted', 'check': '_check_values',
    },
    'dbt.unique': {'required': ['column_name'], 'optional': {}, 'duplicates': '_unique_column'},
    'dbt.relationships': {'required': ['column_name', 'to', 'field'], 'optional': {}, 'orphans': '_parent_key'},
    'dbt_utils.unique_combination_of_columns': {
      'required': ['combination_of_columns'], 'optional': {'quote_columns': false}, 'duplicates': '_unique_combination',
    },
  }) }}
{% endmacro %}


{# How a test is judged: its `kind` (`row`, `duplicates`, `orphans` or `table`) and its catalogue `entry`, or the
   macro by which its project `taught` it to sluice. #}
{% macro _how_judged(type, arguments) %}
  {% set package, name = type.split('.') %}
  {% for owner in [project_name, package] if owner != 'dbt' and context.get(owner) %}
    {% if context[owner]['sluice_violation__' ~ name] is defined %}
      {{ return({'kind': 'row', 'entry': none, 'taught': (owner, 'sluice_violation__' ~ name)}) }}
    {% endif %}
  {% endfor %}
  {% set entry = sluice._catalogue_entry(type) %}
  {% if not entry or (entry.whole_table_if and sluice[entry.whole_table_if](arguments, entry)) %}
    {{ return({'kind': 'table', 'entry': none, 'taught': none}) }}
  {% endif %}
  {% set kind = 'table' if entry.measure else 'duplicates' if entry.duplicates else 'orphans' if entry.orphans else 'row' %}
  {{ return({'kind': kind, 'entry': entry, 'taught': none}) }}
{% endmacro %}
