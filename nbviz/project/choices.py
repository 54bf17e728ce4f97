"""What was chosen on each page. None of it changes the model, so none of it is a step.

A choice may name a column or a class that has since gone: check it before relying on it.
"""

from typing import Any, Literal

from msgspec import Struct, field

Row = dict[str, str | bool | int | float | None]  # Values by column. None is unknown.


class Choices(Struct, omit_defaults=True):
    """The fields of one page. msgspec gives each value a copy of an empty default."""


class Overall(Choices):
    """What holds on every page."""

    interest: str | None = None  # The class of interest. Ask `Workspace.interest` for it.
    passed: list[str] = []  # Next steps that were taken or skipped.
    # By feature: the categories that were picked, or what was typed. With none, any value.
    levers: dict[str, list[str]] = {}
    all_but: list[str] = []  # If there are any, every other feature is a lever too.


class Explain(Choices):
    # Its number in the file, from 1, or values. Until one is chosen, the first row that counts.
    row: int | Row | None = None
    # In its place, a position among the rows that count. `settle` turns that into a number.
    position: int | None = None
    edits: Row = {}
    scenarios: dict[str, Row] = {}
    scenario: str | None = None
    removed: dict[str, Row] = {}  # Scenarios that can be brought back, the latest last.
    name: str = ""  # Typed for the next scenario.
    contrast: tuple[str, str] | None = None
    logs: bool = False
    features: list[str] = []
    factor: str | None = None
    find: str | None = None
    find_class: str | None = None
    find_column: str | None = None
    find_value: str = ""


class Question(Choices):
    """Typed on the Data page, and not yet applied."""

    column: str | None = None
    operator: str | None = None
    value: str = ""
    values: list[str] = []
    classes: list[str] = []
    name: str = ""
    ordering: str | None = None  # The column,
    order: list[str] = []  # and its values as they were picked.


class Structure(Choices):
    feature: str | None = None
    classes: list[str] | None = None  # Of many, those whose curves are drawn.
    one: str | None = None  # The class that the coefficients speak for,
    other: str | None = None  # and the one that they are against.
    against: str | None = None  # With more than two classes, the other side of a step's factor.
    details: bool = False  # Whether the feature's curves and probabilities show under its editor.
    high_is_interest: bool = False  # Whether high scores speak for the class of interest.
    base: float = 600.0
    odds: float = 50.0
    double: float = 20.0
    # Typed, and refused or not yet used: edges by column, and the rows of each stated table.
    edges: dict[str, str] = {}
    parameters: dict[str, list[Row]] = {}
    edges_step: int = 0  # The step on which the edges were refused. On any other, they go.


class Decide(Choices):
    budget: float | None = None  # How many rows to act on,
    in_percent: bool = False  # or what share of them.
    gain: float | None = None  # From a hit.
    price: float | None = None  # Of an action.
    priors: bool = False  # Whether they show.
    full: bool = False  # Whether the regression that is drawn beside gets every row and fold.
    on_table: bool = False  # Whether the what-if is of the table, though a file was scored.
    where: str = ""  # What picks its rows. Without it, they are those that the list acts on.
    towards: str | None = None  # The class that moves aim for.


class NewRows(Choices):
    """For the file that Decide scores."""

    read: dict[str, Any] = {}  # How it is read.
    columns: dict[str, str] = {}  # The model's columns, and the file's that were matched by hand.
    budget: float | None = None  # Its own, as in `Decide`. Without one, the decision rule picks.
    in_percent: bool = False
    feature: str | None = None  # The one that is pictured then and now.
    first: int = 1  # The first rank that shows.


class Tune(Choices):
    variance: bool = False  # Whether those settings show beside λ.
    released: list[str] = []  # What was set by hand, but need not be kept by auto-tune.
    measure: str | None = None  # The one that leads on every page, if it is not the usual one.


class Regions(Choices):
    across: str | None = None
    up: str | None = None
    across_word: str | None = None
    up_word: str | None = None
    cells: int | None = None
    spacing: str | None = None
    edges: dict[str, str] = {}  # By column, so that they follow it from one side to the other.
    order: list[str] = []
    points: bool = False
    cell: tuple[str, str] | None = None  # Its labels, so that it is dropped when the edges move.


class Compare(Choices):
    c: float | Literal["tuned"] = 1.0
    also: list[str] = []
    read: dict[str, Any] = {}  # How the test file is read,
    columns: dict[str, str] = {}  # and which of its columns were matched to the model's by hand.
    full: bool = False  # Whether a large table gets every row and fold, in place of a first look.
    rival: str | None = None
    curve: str | None = None
    draws: int | None = None
    shapes: bool = False
    row: int | None = None


class Check(Choices):
    open: int | None = None  # A checksum of the one finding whose picture shows.
    by: str | None = None  # The column that slices. Without one, all are searched.
    slice: str | None = None  # The one whose rows show.
    full: bool = False  # Whether every check reads every row.


class Share(Choices):
    title: str = ""  # Of the report,
    note: str = ""  # what stands under that,
    sections: dict[str, bool] = {}  # and its sections, where they were ticked or unticked.
    language: str = "Python"  # Of the code that shows.
    dialect: str = "duckdb"  # The rest are for the SQL.
    schema: str = ""
    table: str = ""
    keep: list[str] = []


class Pages(Struct):
    explain: Explain = field(default_factory=Explain)
    question: Question = field(default_factory=Question)
    decide: Decide = field(default_factory=Decide)
    model: Structure = field(default_factory=Structure)
    tune: Tune = field(default_factory=Tune)
    regions: Regions = field(default_factory=Regions)
    compare: Compare = field(default_factory=Compare)
    check: Check = field(default_factory=Check)
    share: Share = field(default_factory=Share)
    overall: Overall = field(default_factory=Overall)
    new: NewRows = field(default_factory=NewRows)
