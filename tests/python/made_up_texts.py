"""Short messages whose class shows in a few of their words."""

import numpy as np
import pandas as pd
import pytest

TOPICS = {
    "billing": ["invoice", "refund", "charged", "payment", "receipt", "price"],
    "delivery": ["parcel", "courier", "shipping", "arrived", "tracking", "delayed"],
    "login": ["password", "account", "locked", "username", "reset", "verify"],
}
reads_text = pytest.mark.filterwarnings("ignore:Column .* is read as free text")


def messages(rows=400, classes=3, seed=0, alphabet="abcdefghiklmnoprstu", space=" "):
    """With another alphabet, the telling words are made up from it too."""
    words = np.random.default_rng(0)
    made_up = ["".join(words.choice(list(alphabet), 5)) for _ in range(318)]
    filler, names = made_up[:300], list(TOPICS)[:classes]
    telling = (
        TOPICS
        if alphabet.isascii()
        else dict(zip(TOPICS, np.reshape(made_up[300:], (3, 6)), strict=True))
    )
    random = np.random.default_rng([seed, 1])
    y = np.array(names)[np.arange(rows) % classes]
    texts = [
        space.join(random.permutation([*random.choice(telling[k], 3), *random.choice(filler, 8)]))
        for k in y
    ]
    return pd.DataFrame({"message": texts}), y
