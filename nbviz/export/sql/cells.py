"""What a database can do with the cells of one column, each in its own words."""

from dataclasses import dataclass

from sqlglot import exp

from nbviz.export.sql.dialects import Dialect
from nbviz.export.sql.syntax import Expression, case, filled, text
from nbviz.wording import shortened


@dataclass(frozen=True)
class Cells:
    """`stored` is the user's column, of any type, and `cell` is text."""

    column: str
    dialect: Dialect

    def text(self, stored: Expression) -> Expression:
        return filled(self.dialect.text, self.dialect, cell=stored)

    def digits(self, stored: Expression) -> Expression:
        """As `text`, for a column that may hold floats."""
        return filled(self.dialect.digits or self.dialect.text, self.dialect, cell=stored)

    def unless(self, wrong: Expression, cell: Expression, need: str) -> Expression:
        """The cell, but a `failure` where the test `wrong` holds."""
        return case([(wrong, exp.cast(self.failure(cell, need), "varchar(20)"))], cell)

    def is_text(self, stored: Expression) -> Expression:
        return exp.Paren(this=filled(self.dialect.is_text, self.dialect, cell=stored))

    def number(self, cell: Expression) -> Expression:
        return exp.Paren(this=filled(self.dialect.number, self.dialect, cell=cell))

    def contains(self, cell: Expression, letters: str) -> Expression:
        """The letters must need no escaping, in a string or in a pattern."""
        return filled(self.dialect.contains, self.dialect, cell=cell, letters=exp.var(letters))

    def failure(self, cell: Expression, need: str) -> Expression:
        """Stops the query with an error, which names the column and what it `need`s."""
        message = text(f"nbviz: {shortened(self.column, 60)} {need}. It has: ", self.dialect)
        return filled(self.dialect.failure, self.dialect, cell=cell, message=message)
