"""What differs between databases, beyond what sqlglot translates."""

from dataclasses import dataclass

from nbviz.errors import InputError
from nbviz.wording import listed, suggestion

# Patterns without a backslash, which each database would escape in its own way.
_NUMBER = "'^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$'"
_DAY = "[0-9]{4}-[0-9]{2}-[0-9]{2}"
_TIME = "[0-9]{2}:[0-9]{2}(:[0-9]{2}([.][0-9]+)?)?"
_LOCAL = f"'^{_DAY}([T ]{_TIME})?$'"
_ZONED = f"'^{_DAY}[T ]{_TIME} ?(Z|[-+][0-9]{{2}}(:?[0-9]{{2}})?)$'"
_CLOCK = "-?[0-9]+:[0-5][0-9](:[0-5][0-9]([.][0-9]+)?)?"
_INTERVAL = f"'^(-?[0-9]+ days?|(-?[0-9]+ days? )?{_CLOCK})$'"
_STARTS_AS_A_DAY = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]"


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """A database. Its formulas are its own SQL, in which `$cell` stands for a value."""

    name: str  # sqlglot's.
    title: str
    tested: bool = True  # Otherwise it is written from its documentation.

    # Of a column of any type.
    text: str
    digits: str = ""  # Where `text` does not give a float's shortest decimal, this does.
    is_text: str

    # Of text. Those that read it give NULL where it is written otherwise.
    squeezed: str  # Without spaces, tabs and line breaks.
    contains: str  # Whether it has any of the `$letters`, which may be ranges such as 0-9.
    exact: str = "$cell"  # For comparing, so that spaces at its end count.
    number: str
    date: str  # ISO 8601, as the seconds since 1970 in UTC.
    duration: str = "NULL"  # Such as 1:30:00, in seconds.
    failure: str  # Stops the query with `$message` and the text. Its type is a number's.

    month: str  # Of a whole number of days since 1970.

    keeps_case: bool = False  # Whether "Age" and "age" can be two columns.
    plain_names: bool = False  # Whether a name may have only letters, digits and underscores.
    upper_names: bool = False  # Whether a name that was written without quotes is in capitals.
    most_columns: float = float("inf")
    # Some paste a step's formula into every place that names it, unless the step ends like this.
    # Over several steps that multiplies the work by the cube of the number of classes.
    fence: str = ""


DUCKDB = Dialect(
    name="duckdb",
    title="DuckDB",
    text="CAST($cell AS VARCHAR)",
    is_text="TYPEOF($cell) = 'VARCHAR'",
    squeezed=r"REGEXP_REPLACE($cell, '[\s\pZ]', '', 'g')",
    contains="REGEXP_MATCHES($cell, '[$letters]')",
    number="TRY_CAST($cell AS DOUBLE)",
    date=f"""CASE
        WHEN REGEXP_MATCHES($cell, {_LOCAL}) THEN EPOCH(TRY_CAST($cell AS TIMESTAMP))
        WHEN REGEXP_MATCHES($cell, {_ZONED}) THEN EPOCH(TRY_CAST($cell AS TIMESTAMPTZ)) END""",
    duration=f"""CASE WHEN REGEXP_MATCHES($cell, {_INTERVAL})
        THEN EPOCH(TRY_CAST($cell AS INTERVAL)) END""",
    failure="ERROR($message || $cell)",
    month="MONTH(DATE '1970-01-01' + CAST($cell AS INTEGER))",
)
POSTGRES = Dialect(
    name="postgres",
    title="PostgreSQL",
    text="CAST($cell AS TEXT)",
    is_text="CAST(PG_TYPEOF($cell) AS TEXT) IN ('text', 'character varying', 'character')",
    squeezed=r"REGEXP_REPLACE($cell, '[\s\u00a0\u3000]', '', 'g')",
    contains="$cell ~ '[$letters]'",
    number=f"CASE WHEN $cell ~ {_NUMBER} THEN CAST($cell AS DOUBLE PRECISION) END",
    date=f"""CASE
        WHEN $cell ~ {_LOCAL} THEN EXTRACT(EPOCH FROM CAST($cell AS TIMESTAMP))
        WHEN $cell ~ {_ZONED} THEN EXTRACT(EPOCH FROM CAST($cell AS TIMESTAMPTZ)) END""",
    duration=f"CASE WHEN $cell ~ {_INTERVAL} THEN EXTRACT(EPOCH FROM CAST($cell AS INTERVAL)) END",
    failure="CAST($message || $cell AS INTEGER)",
    month="EXTRACT(MONTH FROM DATE '1970-01-01' + CAST($cell AS INTEGER))",
    keeps_case=True,
    most_columns=1600,
    fence="OFFSET 0",
)
SQLITE = Dialect(
    name="sqlite",
    title="SQLite",
    text="CAST($cell AS TEXT)",
    digits="CASE TYPEOF($cell) WHEN 'real' THEN QUOTE($cell) ELSE CAST($cell AS TEXT) END",
    is_text="TYPEOF($cell) = 'text'",
    squeezed="""REPLACE(REPLACE(REPLACE(REPLACE(REPLACE(REPLACE($cell, ' ', ''),
        CHAR(9), ''), CHAR(10), ''), CHAR(13), ''), CHAR(160), ''), CHAR(12288), '')""",
    contains="$cell GLOB '*[$letters]*'",
    # A cast takes any text for a number, and a comparison only one that is well formed.
    number="CASE WHEN $cell = CAST($cell AS NUMERIC) THEN CAST($cell AS REAL) END",
    # JULIANDAY alone would take 30 February, and a bare number.
    date="""CASE WHEN DATE(SUBSTR($cell, 1, 10), '+0 days') = SUBSTR($cell, 1, 10)
        THEN ROUND((JULIANDAY($cell) - 2440587.5) * 86400, 3) END""",
    duration="""CASE WHEN $cell NOT GLOB '*[^0-9:]*'
        AND ($cell GLOB '*[0-9]:[0-5][0-9]' OR $cell GLOB '*[0-9]:[0-5][0-9]:[0-5][0-9]')
        THEN CAST($cell AS INTEGER) * 3600
        + STRFTIME('%s', '1970-01-01 00' || SUBSTR($cell, INSTR($cell, ':'))) END""",
    failure="JSON_EXTRACT('0', $message || $cell)",
    month="STRFTIME('%m', $cell + 2440587.5)",
    most_columns=2000,
    fence="LIMIT -1 OFFSET 0",
)
_SEVEN_DIGITS, _EIGHT_DIGITS = (
    f"ROUND($cell + 0e0, {decimals} - FLOOR(LOG10(ABS($cell))))" for decimals in (6, 7)
)
MYSQL = Dialect(
    name="mysql",
    title="MySQL or MariaDB",
    # The usual collations take Peña for Pena.
    text="CONVERT($cell USING utf8mb4) COLLATE utf8mb4_bin",
    digits=f"""CONVERT(CASE WHEN CHARSET($cell) <> 'binary' OR CONCAT($cell) NOT REGEXP {_NUMBER}
        OR $cell IN (CAST(CONCAT($cell) AS DOUBLE), CAST(CONCAT($cell) AS FLOAT)) THEN CONCAT($cell)
        WHEN $cell = CAST({_SEVEN_DIGITS} AS FLOAT) THEN CONCAT({_SEVEN_DIGITS})
        ELSE CONCAT({_EIGHT_DIGITS}) END USING utf8mb4) COLLATE utf8mb4_bin""",
    is_text="CHARSET($cell) <> 'binary'",
    squeezed="REGEXP_REPLACE($cell, '[[:space:]]', '')",
    contains="$cell REGEXP '[$letters]'",
    exact="CAST($cell AS BINARY)",
    number=f"CASE WHEN $cell REGEXP {_NUMBER} THEN CAST($cell AS DOUBLE) END",
    date=f"""CASE
        WHEN $cell REGEXP {_LOCAL} THEN TIMESTAMPDIFF(MICROSECOND, '1970-01-01', $cell) / 1e6
        WHEN $cell REGEXP '^{_DAY}[T ]{_TIME}Z$'
        THEN TIMESTAMPDIFF(MICROSECOND, '1970-01-01', REPLACE($cell, 'Z', '')) / 1e6
        WHEN $cell REGEXP '^{_DAY}[T ]{_TIME}[-+][0-9]{{2}}:[0-9]{{2}}$'
        THEN TIMESTAMPDIFF(MICROSECOND, '1970-01-01', LEFT($cell, CHAR_LENGTH($cell) - 6)) / 1e6
        - TIME_TO_SEC(REPLACE(RIGHT($cell, 6), '+', '')) END""",
    # A time ends at 838 hours.
    duration=f"""CASE WHEN $cell REGEXP '^{_CLOCK}$' AND ABS(SUBSTRING_INDEX($cell, ':', 1)) < 838
        THEN TIME_TO_SEC(CAST($cell AS TIME(6))) END""",
    # Only an overflow stops a SELECT. Its error quotes this formula, and so the message.
    failure="EXP(1000 + LENGTH(CONCAT($message, $cell)))",
    month="MONTH(DATE '1970-01-01' + INTERVAL $cell DAY)",
    fence="LIMIT 18446744073709551615",
)
SPARK = Dialect(
    name="spark",
    title="Spark or Databricks",
    # Spark loads times with and without a zone into one type, and then cannot tell them apart.
    text="""CASE WHEN TYPEOF($cell) = 'timestamp' AND CURRENT_TIMEZONE() NOT IN ('UTC', 'Etc/UTC')
        THEN RAISE_ERROR('nbviz needs a TIMESTAMP_NTZ here, or to load and score in UTC')
        ELSE CAST($cell AS STRING) END""",
    is_text="TYPEOF($cell) = 'string'",
    squeezed=r"REGEXP_REPLACE($cell, r'[\s\pZ]', '')",
    contains="$cell RLIKE '[$letters]'",
    number=f"CASE WHEN $cell RLIKE {_NUMBER} THEN CAST($cell AS DOUBLE) END",
    date=f"""UNIX_MICROS(TRY_CAST(CASE
        WHEN $cell RLIKE {_LOCAL} THEN CAST(TRY_CAST($cell AS TIMESTAMP_NTZ) AS STRING) || 'Z'
        WHEN $cell RLIKE {_ZONED} THEN $cell END AS TIMESTAMP)) / 1e6""",
    failure="RAISE_ERROR($message || $cell)",
    month="MONTH(DATE_FROM_UNIX_DATE(CAST($cell AS INT)))",
    plain_names=True,
)
BIGQUERY = Dialect(
    name="bigquery",
    title="BigQuery",
    tested=False,
    text="CAST($cell AS STRING)",
    is_text="TYPEOF($cell) = 'STRING'",
    squeezed=r"REGEXP_REPLACE($cell, r'[\s\pZ]', '')",
    contains="REGEXP_CONTAINS($cell, '[$letters]')",
    number=f"CASE WHEN REGEXP_CONTAINS($cell, {_NUMBER}) THEN CAST($cell AS FLOAT64) END",
    date=f"""CASE
        WHEN REGEXP_CONTAINS($cell, {_LOCAL}) THEN UNIX_MICROS(TIMESTAMP($cell, 'UTC')) / 1e6
        WHEN REGEXP_CONTAINS($cell, {_ZONED}) THEN UNIX_MICROS(TIMESTAMP($cell)) / 1e6 END""",
    failure="ERROR($message || $cell)",
    month="EXTRACT(MONTH FROM DATE_FROM_UNIX_DATE(CAST($cell AS INT64)))",
    plain_names=True,
)
SNOWFLAKE = Dialect(
    name="snowflake",
    title="Snowflake",
    tested=False,
    text="TO_VARCHAR(TO_VARIANT($cell))",  # As JSON has it, so that a float keeps its digits.
    is_text="IS_VARCHAR(TO_VARIANT($cell))",
    squeezed=r"TRANSLATE($cell, ' \t\r\n\u00a0\u3000', '')",
    contains="REGEXP_INSTR($cell, '[$letters]') > 0",
    number=f"CASE WHEN REGEXP_LIKE($cell, {_NUMBER}) THEN TRY_TO_DOUBLE($cell) END",
    date=f"""CASE
        WHEN REGEXP_LIKE($cell, {_LOCAL})
        THEN DATE_PART(EPOCH_MILLISECOND, TRY_TO_TIMESTAMP_NTZ($cell)) / 1000
        WHEN REGEXP_LIKE($cell, {_ZONED})
        THEN DATE_PART(EPOCH_MILLISECOND, TRY_TO_TIMESTAMP_TZ($cell)) / 1000 END""",
    failure="TO_NUMBER($message || $cell)",
    month="MONTH(DATEADD(DAY, CAST($cell AS INTEGER), TO_DATE('1970-01-01')))",
    upper_names=True,
)
_SIX_DIGITS, _ALL_DIGITS = (f"CONVERT(NVARCHAR(4000), $cell, {style})" for style in (0, 3))
TSQL = Dialect(
    name="tsql",
    title="SQL Server",
    tested=False,
    text="CONVERT(NVARCHAR(4000), $cell, 121) COLLATE Latin1_General_100_BIN2",  # ISO 8601.
    digits=f"""CASE WHEN TRY_CAST({_ALL_DIGITS} AS FLOAT) = TRY_CAST({_SIX_DIGITS} AS REAL)
        THEN {_SIX_DIGITS} ELSE {_ALL_DIGITS} END COLLATE Latin1_General_100_BIN2""",
    is_text="SQL_VARIANT_PROPERTY($cell, 'Collation') IS NOT NULL",
    squeezed="""REPLACE(TRANSLATE($cell,
        CONCAT(NCHAR(9), NCHAR(10), NCHAR(13), NCHAR(160), NCHAR(12288)), N'     '), N' ', N'')""",
    contains="$cell LIKE N'%[$letters]%'",
    exact="$cell + N'.'",
    number="""CASE WHEN $cell LIKE '%[0-9]%' AND $cell NOT LIKE '%[^-+.0-9eE]%'
        THEN TRY_CAST($cell AS FLOAT) END""",
    date=f"""CASE WHEN $cell LIKE '{_STARTS_AS_A_DAY}%' THEN DATEDIFF_BIG(MILLISECOND, '1970-01-01',
        CAST(SWITCHOFFSET(TRY_CAST($cell AS DATETIMEOFFSET), '+00:00') AS DATETIME2)) / 1e3 END""",
    failure="CAST($message + $cell AS INT)",
    month="MONTH(DATEADD(DAY, CAST($cell AS INT), CAST('1970-01-01' AS DATE)))",
    most_columns=4096,
)

DIALECTS = {
    dialect.name: dialect
    for dialect in (DUCKDB, POSTGRES, SQLITE, MYSQL, SPARK, BIGQUERY, SNOWFLAKE, TSQL)
}
DEFAULT = DUCKDB.name


def dialect_named(name: str) -> Dialect:
    """By sqlglot's name for it, or by its own."""
    wanted = str(name).lower()
    for dialect in DIALECTS.values():
        if wanted in (dialect.name, *dialect.title.lower().split(" or ")):
            return dialect
    raise InputError(f"There is no SQL dialect {listed([name])}. {suggestion(wanted, DIALECTS)}")
