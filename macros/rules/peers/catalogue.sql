{# The tests of dbt_utils and dbt_expectations that can judge a row, keyed '<package>.<test>'.

    `required` and `optional` mirror the test's signature. `violation` names the macro whose SQL is true for
    exactly the rows that make the real test fail, and `duplicates` or `orphans` the one that gives a set test's keys.
    `whole_table_if` names the macro that tells from the declared arguments that the test judges the rows together.
    Other keys tell a macro which member of its family it serves. #}
{% macro _peer_entry(type) %}
  {% set is_peers = type.startswith(('dbt_utils.', 'dbt_expectations.')) %}
  {{ return((sluice._recall('catalogue') or sluice._remember('catalogue', sluice._peer_tests())).get(type) if is_peers else none) }}
{% endmacro %}


{% macro _peer_tests() %}
  {% set shared = {'check': '_peer_problems', 'whole_table_if': '_judges_rows_together'} %}
  {% set tests = {} %}
  {% for name, entry in sluice._dbt_utils_tests().items() %}
    {% do tests.update({'dbt_utils.' ~ name: dict(entry, **shared)}) %}
  {% endfor %}
  {% for name, entry in dict(sluice._dbt_expectations_tests(), **sluice._dbt_expectations_pattern_tests()).items() %}
    {% set optional = dict(entry.get('optional', {}), row_condition=none) %}
    {% do tests.update({'dbt_expectations.' ~ name: dict(entry, optional=optional, **shared)}) %}
  {% endfor %}
  {{ return(tests) }}
{% endmacro %}


{% macro _dbt_utils_tests() %}
  {{ return({
    'accepted_range': {
      'required': ['column_name'], 'optional': {'min_value': none, 'max_value': none, 'inclusive': true},
      'violation': '_outside_range'},
    'expression_is_true': {
      'required': ['expression'], 'optional': {'column_name': none}, 'violation': '_false_expression'},
    'not_accepted_values': {
      'required': ['column_name', 'values'], 'optional': {'quote': true},
      'violation': '_wrong_side_of_set', 'negated': true},
    'not_empty_string': {
      'required': ['column_name'], 'optional': {'trim_whitespace': true}, 'violation': '_empty_string'},
    'relationships_where': {
      'required': ['column_name', 'to', 'field'], 'optional': {'from_condition': '1=1', 'to_condition': '1=1'},
      'orphans': '_parent_key_where'},
  }) }}
{% endmacro %}


{# Each of these takes `row_condition` too. #}
{% macro _dbt_expectations_tests() %}
  {% set bounds = {'min_value': none, 'max_value': none, 'strictly': false} %}
  {% set in_set = {
    'required': ['column_name', 'value_set'], 'optional': {'quote_values': true}, 'violation': '_wrong_side_of_set'} %}
  {% set several_columns = {
    'required': ['column_list'], 'optional': {'quote_columns': false, 'ignore_row_if': 'all_values_are_missing'}} %}
  {% set pair = ['column_A', 'column_B'] %}
  {{ return({
    'expression_is_true': {
      'required': ['expression'], 'optional': {'test_condition': '= true', 'group_by_columns': none},
      'violation': '_false_test_condition'},
    'expression_between': {
      'required': ['expression'], 'optional': dict(bounds, group_by_columns=none),
      'violation': '_outside_range'},
    'expect_column_values_to_be_between': {
      'required': ['column_name'], 'optional': bounds, 'violation': '_outside_range'},
    'expect_column_value_lengths_to_be_between': {
      'required': ['column_name'], 'optional': bounds, 'violation': '_outside_range', 'of_length': true},
    'expect_column_value_lengths_to_equal': {'required': ['column_name', 'value'], 'violation': '_wrong_length'},
    'expect_column_values_to_be_null': {'required': ['column_name'], 'violation': '_wrong_nullness'},
    'expect_column_values_to_not_be_null': {
      'required': ['column_name'], 'violation': '_wrong_nullness', 'negated': true},
    'expect_column_values_to_be_in_set': dict(in_set, as_text=true),
    'expect_column_values_to_not_be_in_set': dict(in_set, as_text=true, negated=true),
    'expect_column_distinct_values_to_be_in_set': in_set,
    'expect_column_pair_values_to_be_equal': {'required': pair, 'violation': '_wrong_pair', 'operator': '='},
    'expect_column_pair_values_A_to_be_greater_than_B': {
      'required': pair, 'optional': {'or_equal': false}, 'violation': '_wrong_pair', 'operator': '>'},
    'expect_column_pair_values_to_be_in_set': {
      'required': pair + ['value_pairs_set'], 'violation': '_pair_outside_set'},
    'expect_select_column_values_to_be_unique_within_record': dict(several_columns, violation='_repeat_within_row'),
    'expect_column_values_to_be_unique': {'required': ['column_name'], 'duplicates': '_compared_columns'},
    'expect_compound_columns_to_be_unique': dict(several_columns, duplicates='_compared_columns'),
  }) }}
{% endmacro %}


{# expect_column_values_to_[not_]match_(regex|like_pattern)[_list]. `patterns` names the argument that has them. #}
{% macro _dbt_expectations_pattern_tests() %}
  {% set tests = {} %}
  {% for patterns in ['regex', 'regex_list', 'like_pattern', 'like_pattern_list'] %}
    {% set optional = {'is_raw': false, 'flags': ''} if patterns.startswith('regex') else {} %}
    {% for verb in ['match', 'not_match'] %}
      {% do tests.update({'expect_column_values_to_' ~ verb ~ '_' ~ patterns: {
        'required': ['column_name', patterns],
        'optional': dict(optional, match_on='any') if patterns.endswith('_list') else optional,
        'violation': '_pattern_mismatch', 'patterns': patterns, 'negated': verb == 'not_match',
      }}) %}
    {% endfor %}
  {% endfor %}
  {{ return(tests) }}
{% endmacro %}
