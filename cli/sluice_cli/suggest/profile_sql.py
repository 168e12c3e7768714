"""The queries of a profile: a count of the rows, and two scans of about `<sample>` of them.

Each alias in them starts with `_sluice_`, because on BigQuery an alias hides a column of the same name. They go by a
column's `number`, and by the lists of columns that the macro `_print_profile` makes.
"""

from sluice_cli.dbt.dialects import Dialect

MOST_VALUES = 30
LONGEST_VALUE = 200


def size(_: Dialect) -> str:
    return "select count(*) as total from <relation>"


def spreads(dialect: Dialect) -> str:
    """One row, with the spread of each number and time, and the comparison of each pair."""
    value, first, second = "c<measured.number>", "c<pairs.first>", "c<pairs.second>"
    pair = f"{first}{second}"
    return f"""
        select
            min({value}) as {value}_least,
            max({value}) as {value}_most,
            {dialect.quantile(value, 1)} as {value}_low,
            {dialect.quantile(value, 99)} as {value}_high,
            avg({value}) as {value}_mean,
            stddev_pop({value}) as {value}_deviation,
            count(case when {value} < 0 then 1 end) as {value}_negative,
            count(case when {value} = 0 then 1 end) as {value}_zero,
            count(distinct floor(c<times.number> / 86400)) as c<times.number>_days,
            count(case when {first} > {second} then 1 end) as {pair}_first_greater,
            count(case when {first} < {second} then 1 end) as {pair}_second_greater,
            covar_pop({first}, {second}) as {pair}_covariance,
            count(*) as sampled
        from (
            select
                {dialect.finite("<numbers.quoted>")} as c<numbers.number>,
                {dialect.finite(dialect.seconds("<times.quoted>"))} as c<times.number>,
                0 as c0
            from {_sample(dialect)} as _sluice__drawn
        ) as _sluice__measured"""


def frequent_values(dialect: Dialect) -> str:
    """The most frequent values of each column, each with that column's totals. An excluded column has the totals alone.

    The `checks` are of the formats that the column `written` may have. No column has the number 0, which starts lists.
    """
    in_column = "over (partition by place)"
    fitting_rows = "case when written is null then 0 when <checks.violation> then 0 else value_rows end"
    return f"""
        with _sluice__cells as (
            select
                _sluice__place as place,
                {dialect.finite(dialect.seconds("<clock>"))} as moment,
                case _sluice__place
                    when <columns.number> then <columns.text>
                end as cell
            from {_sample(dialect)} as _sluice__drawn
            cross join (
                select 0 as _sluice__place
                union all select <columns.number>
            ) as _sluice__places
            where _sluice__place > 0
        ),
        _sluice__counted as (
            select place, cell, count(*) as value_rows, min(moment) as first_at, max(moment) as last_at,
                case when place in (0
                    , <texts.number>
                ) then cell end as written
            from _sluice__cells
            group by place, cell
        ),
        _sluice__totalled as (
            select place, value_rows, first_at, last_at,
                case when length(cell) <= {LONGEST_VALUE} and place not in (0
                    , <excluded.number>
                ) then cell end as value_text,
                row_number() over (partition by place order by value_rows desc, cell) as frequency,
                sum(value_rows) {in_column} as all_sampled,
                sum(case when cell is not null then value_rows else 0 end) {in_column} as all_given,
                count(cell) {in_column} as all_distinct_values,
                sum({fitting_rows}) {in_column} as format_<checks.name>,
                min(length(cell)) {in_column} as all_shortest,
                max(length(cell)) {in_column} as all_longest
            from _sluice__counted
        )
        select * from _sluice__totalled where frequency <= {MOST_VALUES} order by place, frequency"""


def _sample(dialect: Dialect) -> str:
    """All the rows of a small table. The limit keeps an engine from drawing after a join, for each value apart."""
    total = "cast(<total> as bigint)"
    drawn = f"{total} <= <sample> or {dialect.chance} * {total} < <sample>"
    return f"(select * from <relation> where {drawn} limit <most>)"
