"""Explain neural networks with decision trees: the library of *Trees from Black Boxes*.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that
`xai-book --help` does not wait for scikit-learn.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
