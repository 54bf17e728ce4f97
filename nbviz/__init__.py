"""Explore naive Bayes classification. The names in `__all__` are public; all else is internal.

`__init__.pyi` lists them. Each loads on first use, so nothing waits for a library it does not need.
"""

import lazy_loader as _lazy

__getattr__, __dir__, __all__ = _lazy.attach_stub(__name__, __file__)
