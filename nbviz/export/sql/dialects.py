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
TITLES = TESTED | TRANSLATED

# The seconds from 1970 to the date `moment`.
SECONDS = {
    "duckdb": "EPOCH(CAST(moment AS TIMESTAMP))",
    "postgres": "EXTRACT(EPOCH FROM moment)",
    "sqlite": "STRFTIME('%s', moment)",
    "bigquery": "UNIX_SECONDS(TIMESTAMP(moment))",
    "databricks": "UNIX_TIMESTAMP(moment)",
    "mysql": "TIMESTAMPDIFF(SECOND, '1970-01-01', moment)",
    "redshift": "EXTRACT(EPOCH FROM moment)",
    "snowflake": "DATE_PART(EPOCH_SECOND, moment)",
    "trino": "TO_UNIXTIME(moment)",
    "tsql": "DATEDIFF_BIG(SECOND, '1970-01-01', moment)",
}
# The seconds in the duration `moment`. Elsewhere a duration must be a number of days.
DURATION_SECONDS = {"duckdb": "EPOCH(moment)", "postgres": "EXTRACT(EPOCH FROM moment)"}

MOST_COLUMNS = {"postgres": 1600, "sqlite": 2000}

# These paste a subquery's formula into every place that names it, unless it has an OFFSET. Over
# several steps that multiplies the work by the cube of the number of classes.
INLINING = {"postgres", "sqlite"}
