# The arguments of sluice's generic tests. dbt does not read this file: it sees no arguments in a test under
# tests/generic/, and would warn every project of the difference.
macros:
  - name: test_expect
    description: Finds the rows for which a condition is not true.
    arguments:
      - &model
        name: model
        type: relation
        description: What is tested. dbt supplies it.
      - name: condition
        type: string
        description: SQL that is true for a good row.
      - &allow_null
        name: allow_null
        type: bool
        description: Whether a row passes when its condition is NULL. By default it does not.
      - &column_name
        name: column_name
        type: optional[column]
        description: The column that the test is declared on. dbt supplies it, and the test does not read it.

  - name: test_expect_all
    description: Finds the rows that break any of several named conditions. As a rule, each is a rule of its own.
    arguments:
      - *model
      - name: rules
        type: optional[dict[string, string]]
        description: Conditions by name. Give this or `rules_from`.
      - name: rules_from
        type: optional[relation]
        description: A table with the columns `name`, `constraint`, `tag` and, optionally, `on_violation`.
      - name: tag
        type: any
        description: The tag, or a list of the tags, of the rows of that table to use. By default, all rows.
      - *allow_null
      - *column_name

  - name: test_expect_fresh
    description: >
      Warns and errors when the newest row is older than two ages. An empty table is stale. A timestamp without a zone
      is read as UTC, and a date lasts until its day ends. As a rule it takes `warn` or `fail`.
    arguments:
      - *model
      - name: loaded_at_field
        type: optional[string]
        description: A date or timestamp column, or SQL for one. By default, the column that the test is declared on.
      - name: warn_after
        type: optional[dict[string, any]]
        description: "The age at which it warns, as `{count: 12, period: hour}`. A period is minute, hour, day or week."
      - name: error_after
        type: optional[dict[string, any]]
        description: The age at which it errors, in the same form. Give at least one of the two ages.
      - name: column_name
        type: optional[column]
        description: The column that the test is declared on. dbt supplies it.

  - name: test_expect_usual_volume
    description: >
      Compares a write's offered rows with the model's history in the event log, allowing for trend and weekday. With
      too little history it passes and says so. As a rule it takes `warn` or `fail`. As an ordinary test it needs a
      model that has a rule.
    arguments:
      - *model
      - name: min_history
        type: int
        description: How many earlier writes of the same kind it needs, from 3 to 5000. The default is 7.
      - &since
        name: since
        type: optional[string]
        description: A day or a time in UTC. Writes before it are forgotten, which accepts a lasting change.
      - &unused_column
        name: column_name
        type: optional[column]
        description: Has no effect. dbt supplies it when the test is declared on a column.

  - name: test_expect_usual_cadence
    description: >
      Notices a table that has had no new rows for longer than its history in the event log makes plausible. With too
      little history it passes and says so. As a rule it takes `warn` or `fail`. As an ordinary test it needs a model
      that has a rule.
    arguments:
      - *model
      - name: min_history
        type: int
        description: How many runs that brought new rows it needs, from 3 to 5000. The default is 7.
      - *since
      - *unused_column

  - name: test_expect_usual
    description: >
      Finds a metric of a write that is unusual for the model, as a whole or in a group.
      It has to be a `warn` or a `fail` rule.
    arguments:
      - *model
      - name: metric
        type: string
        description: A column's null_rate, distinct_count, mean, min, max or sum, or the model's row_count.
      - name: group_by
        type: any
        description: A column or a list of columns. Each group is compared with its own history.
      - name: min_history
        type: int
        description: With fewer earlier writes it passes.
      - name: since
        type: optional[string]
        description: A day or a time in UTC. Writes before it are forgotten.
      - name: column_name
        type: column
        description: The column, or SQL for a value. dbt supplies it when the test is declared on a column.

  - name: test_expect_valid
    description: >
      Finds text that does not have a format. NULL passes. It never throws, and every engine gives the same answer. As
      a rule it takes all four actions, and it can become a constraint.
    arguments:
      - *model
      - name: column_name
        type: column
        description: The column, or SQL such as `trim(raw)`. dbt supplies it when the test is declared on a column.
      - name: format
        type: string
        description: One of boolean, date, email, integer, ipv4, json, number, timestamp, url and uuid.
      - name: pattern
        type: optional[string]
        description: In place of `format`, a regular expression that has to match the whole text.

  - name: test_expect_castable
    description: >
      Finds values that do not convert to a type, which are those that `sluice.try_cast` turns into NULL. NULL passes.
      It never throws. As a rule it takes all four actions.
    arguments:
      - *model
      - name: column_name
        type: column
        description: The column, or SQL such as `trim(raw)`. dbt supplies it when the test is declared on a column.
      - name: to
        type: string
        description: The type, as the engine spells it.

  - name: test_expect_complete
    description: >
      Is broken while too much of a model upstream is held in its quarantine. As a rule it takes `warn` or `fail`.
    arguments:
      - *model
      - name: of
        type: optional[any]
        description: The `ref` or the name of a model upstream. By default, each one that has a rule.
      - name: max_held
        type: any
        description: How much may be held, as a number or a percentage such as "5%". By default, nothing.
      - name: measure
        type: optional[column]
        description: A number of that model by which its rows are weighed. By default they are counted.
      - name: where
        type: optional[string]
        description: A condition for the rows of that model that count.
      - name: column_name
        type: optional[column]
        description: Not used. dbt supplies it when the test is declared on a column.
