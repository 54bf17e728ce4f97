"""What differs between databases, beyond what sqlglot translates."""

TESTED = {"duckdb": "DuckDB", "postgres": "PostgreSQL", "sqlite": "SQLite"}
# Any other dialect of sqlglot's works too, for a model without dates.
TRANSLATED = {
    "bigquery": "BigQuery",
    "databricks": "Databricks",
    "mysql": "MySQL",
    "redshift": "Redshift",
    "snowflake": "Snowflake",
    "trino": "Trino",
    "tsql": "SQL Server",
}
DEFAULT = "duckdb"
TITLES = TESTED | TRANSLATED

# Of the date `moment`: the seconds since 1970, and the month.
SECONDS = {
    "duckdb": "EPOCH(moment)",
    "postgres": "EXTRACT(EPOCH FROM moment)",
    "sqlite": "ROUND((JULIANDAY(moment) - 2440587.5) * 86400, 3)",
    "bigquery": "UNIX_SECONDS(TIMESTAMP(moment))",
    "databricks": "UNIX_TIMESTAMP(moment)",
    "mysql": "TIMESTAMPDIFF(SECOND, '1970-01-01', moment)",
    "redshift": "EXTRACT(EPOCH FROM moment)",
    "snowflake": "DATE_PART(EPOCH_SECOND, moment)",
    "trino": "TO_UNIXTIME(moment)",
    "tsql": "DATEDIFF_BIG(SECOND, '1970-01-01', moment)",
}
MONTH = dict.fromkeys(SECONDS, "EXTRACT(MONTH FROM moment)") | {
    # In UTC, whatever the session's time zone.
    "duckdb": "MONTH(MAKE_TIMESTAMP(EPOCH_US(moment)))",
    "postgres": "EXTRACT(MONTH FROM TO_TIMESTAMP(EXTRACT(EPOCH FROM moment)) AT TIME ZONE 'UTC')",
    "sqlite": "STRFTIME('%m', moment)",
    "tsql": "MONTH(moment)",
}
# The seconds in the duration `moment`. Elsewhere a duration must be a number of days.
DURATION_SECONDS = {"duckdb": "EPOCH(moment)", "postgres": "EXTRACT(EPOCH FROM moment)"}

MOST_COLUMNS = {"postgres": 1600, "sqlite": 2000}

# These paste a subquery's formula into every place that names it, unless it has an OFFSET. Over
# several steps that multiplies the work by the cube of the number of classes.
INLINING = {"postgres", "sqlite"}
