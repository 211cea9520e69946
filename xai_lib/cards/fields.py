"""What each way of making a data card hands to its constructor."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

import numpy as np

from xai_lib.cards.summary import Shares, Summary
from xai_lib.tables.feature import Value
from xai_lib.tables.one_hot import OneHot
from xai_lib.tables.schema import Schema


class CardFields(TypedDict):
    """`DataCard` says what each means."""

    schema: Schema
    low: np.ndarray
    high: np.ndarray
    clusters: NotRequired[tuple[Summary, ...]]
    class_shares: NotRequired[Mapping[Value, float] | None]
    found: NotRequired[tuple[str, ...]]
    one_hot: NotRequired[tuple[OneHot, ...]]
    min_count: NotRequired[int | None]
    pooled: NotRequired[tuple[float, ...]]
    scattered: NotRequired[tuple[Shares, ...]]
