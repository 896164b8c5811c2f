"""A review's page, served from a notebook or a script."""

import weakref
from typing import Self

from . import _core


class ReviewPage:
    """The page on which a person answers. It is served until `close`, or until Python ends.

    Attributes
    ----------
    address : str
        Open it in a browser on this machine. It holds the token, so keep it to yourself.
    """

    def __init__(self, page: _core.OpenPage) -> None:
        self.address = page.address
        self._view = page.view()
        self._close = weakref.finalize(self, page.close)

    def close(self) -> None:
        """Stops serving. Every answer is in the state file already."""
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<ReviewPage at {self.address}>"

    def _repr_html_(self) -> str:
        return self._view
