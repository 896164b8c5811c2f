"""Every container and column type gives the model that the plainest one does."""

import tracemalloc
from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from samples import booster, numbers, people, same

from sturdyboost import SturdyBoostWarning


def unaligned(X):
    return np.frombuffer(b"\0" + X.tobytes(), X.dtype, offset=1).reshape(X.shape)


ARRAYS = {
    "float32": lambda X: X.astype(np.float32),
    "float16": lambda X: X.astype(np.float16),
    "int8": lambda X: X.astype(np.int8),
    "column-major": np.asfortranarray,
    "strided": lambda X: np.repeat(X[::-1], 2, axis=1)[::-1, ::2],
    "big-endian": lambda X: X.astype(">f8"),
    "unaligned": unaligned,
    "records": lambda X: pd.DataFrame(np.rec.fromarrays(X.T, formats="i1,f8,f4,>f8")),
    "lists": np.ndarray.tolist,
    "objects": lambda X: X.astype(object),
    "strings": lambda X: X.astype(str),
    "csr": scipy.sparse.csr_array,
    "csc": lambda X: scipy.sparse.csc_matrix(X.astype(np.float32)),
    "repeated entries": lambda X: scipy.sparse.coo_array(
        (np.tile(X.ravel() / 2, 2), np.tile(np.indices(X.shape).reshape(2, -1), 2))
    ),
}

FRAMES = {
    "objects": lambda X: X.astype(object),
    "None": lambda X: X.astype(object).where(X.notna(), None),
    "pd.NA": lambda X: X.astype(object).where(X.notna(), pd.NA),
    "empty text": lambda X: X.fillna({"city": ""}),
    "padded text": lambda X: X.assign(city=" " + X.city),
    "nullable": pd.DataFrame.convert_dtypes,
    "arrow-backed": lambda X: X.convert_dtypes(dtype_backend="pyarrow"),
    "categories": lambda X: X.astype({"city": "category"}),
    "time zone": lambda X: X.assign(joined=X.joined.dt.tz_localize("UTC").dt.tz_convert("Japan")),
    "nanoseconds": lambda X: X.astype({"joined": "datetime64[ns]"}),
    "date objects": lambda X: X.assign(joined=X.joined.dt.date),
    "dates as text": lambda X: X.assign(joined=X.joined.dt.strftime("%Y-%m-%d")),
    "dates with dots": lambda X: X.assign(joined=X.joined.dt.strftime("%d.%m.%Y")),
    "money": lambda X: X.assign(income=X.income.map("${}".format, na_action="ignore")),
    "decimals": lambda X: X.assign(income=X.income.map(Decimal, na_action="ignore")),
    "question marks": lambda X: X.assign(age=X.age.map("{:g}".format).replace("nan", "?")),
    "object array": lambda X: X.to_numpy(),
    "polars": pl.from_pandas,
    "polars types": lambda X: pl.from_pandas(X).cast(
        {"age": pl.UInt8, "city": pl.Categorical, "joined": pl.Date}
    ),
    "pyarrow": pa.Table.from_pandas,
    "record batch": pa.RecordBatch.from_pandas,
    "pyarrow chunks": lambda X: pa.concat_tables(
        pa.Table.from_pandas(part.astype({"city": "category"})) for part in (X[:3], X[3:])
    ),
}


@pytest.mark.parametrize("convert", ARRAYS.values(), ids=ARRAYS)
@pytest.mark.filterwarnings("ignore:X has feature names")
def test_any_array(convert):
    X, y = numbers()
    X = (2 * X).round()
    plain = booster().fit(X, y)
    same(booster().fit(convert(X), y).predict_proba(convert(X)), plain.predict_proba(X))
    same(plain.predict_proba(convert(X)), plain.predict_proba(X))


@pytest.mark.parametrize("convert", FRAMES.values(), ids=FRAMES)
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
def test_any_frame(convert):
    X, y = people()
    plain = booster().fit(X, y)
    assert plain.feature_importances_.min() > 0.05
    same(booster().fit(convert(X), y).predict_proba(X), plain.predict_proba(X))
    same(plain.predict_proba(convert(X)), plain.predict_proba(X))


def test_masked_values_are_missing():
    X, y = numbers()
    masked = np.ma.masked_greater(X, 1)
    filled = masked.filled(np.nan)
    same(
        booster().fit(masked, y).predict_proba(masked),
        booster().fit(filled, y).predict_proba(filled),
    )


@pytest.mark.parametrize("library", [pd.DataFrame, pl.DataFrame, pa.table])
def test_durations_are_seconds(library):
    seconds = np.arange(100.0)
    model = booster().fit(library({"wait": (1000 * seconds).astype("m8[ms]")}), seconds > 60)
    assert list(model.predict(library({"wait": [60.0, 61.0]}))) == [False, True]


@pytest.mark.parametrize(
    "make",
    [
        lambda X: X,
        lambda X: np.asfortranarray(X, np.float32),
        pd.DataFrame,
        pl.DataFrame,
        lambda X: pa.Table.from_pandas(pd.DataFrame(X)),
        lambda X: scipy.sparse.csc_array(X * (X > 2)),
    ],
)
def test_floats_are_not_copied_nor_sparse_matrices_filled(make):
    values = np.random.default_rng(0).normal(size=(20_000, 50))
    X, y = make(values), values[:, 0] > 2
    model = booster(n_estimators=1).fit(X, y)
    tracemalloc.start()
    model.fit(X, y).predict(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < values.nbytes / 8


@pytest.mark.parametrize("categories", [[10, 30, 20], ["10", "30", "20"]])
def test_codes_are_categories_if_their_type_says_so(categories):
    codes = pd.Series(categories * 30)
    X = pd.DataFrame({"code": codes.astype("category") if codes.dtype == int else codes})
    model = booster(max_leaf_nodes=2, n_estimators=1).fit(X, codes == categories[2])
    assert model.decision_function(pd.DataFrame({"code": [10.0, 20.0, 30.0]})).argmax() == 1
    assert len(set(model.decision_function(pd.DataFrame({"code": [10, 30]})))) == 1


def test_numbers_never_silently_become_categories():
    X = pd.DataFrame({"size": ["broken" if i == 6 else f"{i / 2}" for i in range(100)]})
    y = np.arange(100) % 2
    with pytest.raises(ValueError, match="'size' should hold numbers but has 'broken' on row 7"):
        booster().fit(X, y)
    assert booster().fit(X[:9].astype("category"), y[:9]).n_features_in_ == 1


def test_dates_in_doubt_are_categories_with_a_warning():
    X = pd.DataFrame({"day": ["01/02/2024", "02/01/2024"] * 30})
    with pytest.warns(SturdyBoostWarning, match="whether its days or months come first"):
        assert booster().fit(X, [0, 1] * 30).score(X, [0, 1] * 30) == 1


def test_whole_numbers_that_a_float_must_round_are_read():
    stamps = 1_700_000_000 * 10**9 + np.arange(100) * 10**12 + 1
    X, y = pa.table({"stamp": [*stamps.tolist(), None]}), np.arange(101) > 40
    assert booster().fit(X, y).score(X.to_pandas(), y) == 1


def test_a_few_codes_and_a_rare_word_are_categories_with_a_warning():
    X = pd.DataFrame({"doors": ["2", "3", "4"] * 33 + ["5 or more"]})
    with pytest.warns(SturdyBoostWarning, match="has '5 or more' on row 100"):
        assert booster().fit(X, X.doors == "3").score(X, X.doors == "3") == 1


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"age": "old"}, "'age' should hold numbers but has 'old' on row 1"),
        ({"joined": "1/2/2020"}, "'joined' has '1/2/2020' on row 1, which could be either"),
        ({"joined": 20200201}, "'joined' held dates in training, but now holds numbers"),
        ({"age": date(2020, 1, 1)}, "'age' held numbers in training, but now holds dates"),
        ({"city": pd.Timestamp(0)}, "'city' held text in training, but now holds dates"),
    ],
)
def test_a_column_that_changed_its_kind_is_named(change, message):
    X, y = people()
    with pytest.raises(ValueError, match=message):
        booster().fit(X, y).predict(X.assign(**change))


def test_tables_that_cannot_be_read_say_why():
    X, y = people()
    with pytest.raises(ValueError, match="two columns are named 'age'"):
        booster().fit(pd.concat([X, X.age], axis=1), y)
    with pytest.raises(TypeError, match="collect it first"):
        booster().fit(pl.from_pandas(X).lazy(), y)
    with pytest.raises(ValueError, match="X has 300 rows, but y has 299"):
        booster().fit(X, y[1:])
