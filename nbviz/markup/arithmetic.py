"""The arithmetic behind a posterior as a table, one column a class."""

from collections.abc import Collection

from markupsafe import Markup

from nbviz.markup.fragments import chip
from nbviz.model.explanation import Explanation
from nbviz.model.worksheet import Line

MAX_IN_ORDER = 5  # More classes than this scroll sideways, so the most probable come first.


def arithmetic_table(why: Explanation, only: Collection[int] = ()) -> Markup:
    """Prior × each likelihood = product, ÷ evidence = posterior.

    With `only`, just those classes have a column.
    """
    order = [at for at in why.names.order if at in only or not only]
    if len(order) > MAX_IN_ORDER:
        order = why.names.largest_first(why.verdict.log_posterior[:, 0])
    heads = Markup().join(Markup("<th>{}</th>").format(chip(why.names, at)) for at in order)
    body = Markup().join(_row(line, order) for line in why.lines())
    template = (
        '<div class="nb-table nb-arithmetic"><table><thead><tr><th></th>{}</tr></thead>'
        "<tbody>{}</tbody></table></div>"
    )
    return Markup(template).format(heads, body)


def _row(line: Line, order: list[int]) -> Markup:
    template = '<tr class="nb-line-{}"><td><i>{}</i>{}<small>{}</small></td>{}</tr>'
    cells = Markup().join(_cell(line, at if len(line.cells) > 1 else 0) for at in order)
    return Markup(template).format(line.role, line.sign, line.name, line.note, cells)


def _cell(line: Line, at: int) -> Markup:
    how = line.arithmetic[at] if line.arithmetic else ""
    veto = Markup('<mark class="nb-veto">veto</mark>') if at in line.vetoes else ""
    return Markup("<td>{}<small>{}</small> <b>{}</b></td>").format(veto, how, line.cells[at])
