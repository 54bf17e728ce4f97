"""An explanation in a notebook: the live panel, as in the report."""

from nbviz.model.explanation import Explanation


class LiveExplanation(Explanation):
    def _repr_html_(self) -> str:
        from nbviz.markup.notebook import framed_panel  # It loads plotly.

        return framed_panel(self, fallback=super()._repr_html_())
