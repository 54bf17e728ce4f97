"""The main figures, as plotly figures. The names that `__init__.pyi` lists are public."""

import lazy_loader as _lazy

__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
