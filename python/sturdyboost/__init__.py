"""Boosted trees for tables whose labels are partly wrong.

`SturdyBoostClassifier` trains a model that the wrong labels hurt little, `audit` finds them,
`Review` learns from a person who checks a few, and `study` compares boosting methods under noise.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._api import *  # noqa: F403
else:
    # scikit-learn takes a second to import, and the command needs none of it.
    def __getattr__(name: str) -> object:
        if name in ("dask", "datasets", "plot"):
            return importlib.import_module(f".{name}", __name__)
        if not name.startswith("_") or name in ("__all__", "__version__"):
            api = importlib.import_module("._api", __name__)
            globals().update({each: getattr(api, each) for each in [*api.__all__, "__all__"]})
        if name in globals():
            return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *importlib.import_module("._api", __name__).__all__})
