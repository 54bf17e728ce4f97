"""The databases that the SQL is run on. Where there are time zones, the session's is not UTC."""

import csv
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import duckdb
import pandas as pd

from nbviz import to_sql
from tests.programs import mariadb_server, postgres_server, require

TABLE = 'new "rows".v1'
TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP", "m": "INTERVAL"}


class Database:
    quote, mark, types = '"', "?", TYPES

    def __init__(self, connection):
        self.connection = connection

    def run(self, sql, *values):
        return self.connection.execute(sql, *values)

    def quoted(self, name):
        return self.quote + name.replace(self.quote, 2 * self.quote) + self.quote

    def create(self, types):
        columns = ", ".join(f"{self.quoted(name)} {held}" for name, held in types.items())
        self.run(f"DROP TABLE IF EXISTS {self.quoted(TABLE)}")
        self.run(f"CREATE TABLE {self.quoted(TABLE)} ({columns})")

    def insert(self, frame, **types):
        """With an id for each row. A column's type follows its dtype, unless it is given."""
        frame = frame.assign(id=range(len(frame)))
        self.create(
            {name: self.types.get(frame[name].dtype.kind, "TEXT") for name in frame} | types
        )
        rows = ", ".join([f"({', '.join([self.mark] * frame.shape[1])})"] * len(frame))
        cells = frame.astype(object).to_numpy().ravel()
        values = [None if pd.isna(cell) else self.stored(cell) for cell in cells]
        self.run(f"INSERT INTO {self.quoted(TABLE)} VALUES {rows}", values)

    def stored(self, value):
        return value

    def load(self, path, separator, types):
        """With the database's own loader. One that cannot guess takes `types`, or else text."""
        with path.open(newline="", encoding="utf-8") as file:
            names = next(csv.reader(file, delimiter=separator))
        self.create(dict.fromkeys(names, "TEXT") | types)
        self.copy(path, separator)

    def answers(self, model):
        """The predictions and the probabilities, in the order of the ids."""
        cursor = self.run(to_sql(model, TABLE, self.dialect, keep=["id"]))
        names = [column[0] for column in cursor.description]
        assert names == ["id", "prediction", *(f"P({name})" for name in model.classes_)]
        rows = sorted(cursor.fetchall(), key=lambda row: int(row[0]))
        return [row[1] for row in rows], [row[2:] for row in rows]

    def score(self, model, new, **types):
        self.insert(new, **types)
        return self.answers(model)


class DuckDB(Database):
    dialect = "duckdb"

    @classmethod
    @contextmanager
    def opened(cls, folder):
        with duckdb.connect() as connection:
            connection.execute("SET TIME ZONE 'Asia/Shanghai'")
            yield cls(connection)

    def load(self, path, separator, types):
        self.run(f"CREATE OR REPLACE TABLE {self.quoted(TABLE)} AS FROM read_csv(?)", [str(path)])


class Postgres(Database):
    dialect, mark = "postgres", "%s"

    @classmethod
    @contextmanager
    def opened(cls, folder):
        with postgres_server() as connection:
            connection.execute("SET TIME ZONE 'Asia/Shanghai'")
            yield cls(connection)

    def copy(self, path, separator):
        command = f"COPY {self.quoted(TABLE)} FROM STDIN (FORMAT csv, HEADER, DELIMITER "
        with self.connection.cursor().copy(f"{command}'{separator}')") as copy:
            copy.write(path.read_bytes())


class SQLite(Database):
    dialect = "sqlite"

    @classmethod
    @contextmanager
    def opened(cls, folder):
        with closing(sqlite3.connect(folder / "rows.db", isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            database = cls(connection)
            database.file = folder / "rows.db"
            yield database

    def stored(self, value):
        if isinstance(value, pd.Timedelta):
            return value / pd.Timedelta(days=1)
        return str(value) if isinstance(value, pd.Timestamp) else value

    def copy(self, path, separator):
        shell = require("sqlite3", "no shell for SQLite: put its sqlite3 on PATH")
        commands = [".mode csv", f".separator {separator}", f".import --skip 1 '{path}' loaded"]
        self.run(f"ALTER TABLE {self.quoted(TABLE)} RENAME TO loaded")
        subprocess.run([shell, self.file, *commands], check=True)
        self.run(f"ALTER TABLE loaded RENAME TO {self.quoted(TABLE)}")


class MariaDB(Database):
    dialect, quote, mark = "mysql", "`", "%s"
    types = TYPES | {"M": "DATETIME(6)", "m": "TIME"}

    @classmethod
    @contextmanager
    def opened(cls, folder):
        with mariadb_server() as connection:
            database = cls(connection)
            database.run("SET time_zone = '+08:00'")
            yield database

    def run(self, sql, *values):
        cursor = self.connection.cursor()
        cursor.execute(sql, *values)
        return cursor

    def stored(self, value):
        return value.to_pytimedelta() if isinstance(value, pd.Timedelta) else value

    def copy(self, path, separator):
        self.run(
            f"LOAD DATA INFILE %s INTO TABLE {self.quoted(TABLE)} CHARACTER SET utf8mb4 "
            """FIELDS TERMINATED BY %s OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES""",
            [str(path), separator],
        )


DATABASES = {each.dialect: each for each in (DuckDB, Postgres, SQLite, MariaDB)}
