"""What the blend learns about items from everyone's likes."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from .clock import days_ago
from .content import Content
from .ease import EaseConfig, fit_ease
from .events import Kind, Scheme
from .features import WORD
from .links import following, sharing
from .preferences import Preferences
from .similarity import neighbours

O = {}
TABLES = ("ease", "cosine", "sequence", "words", "features")
SPACES = ("audience", "categories")
HALF_LIVES = (0.25, 1, 4, 16, 64, 256, np.inf)
TRAITS = (
    *(f"popularity {days}" for days in HALF_LIVES),
    "newcomers",
    "age",
    "idle",
    "liking",
    "stage",
    "number",
)
#: The traits in which an item can be near to, or far from, what the shopper likes.
AXES = ("popularity inf", "popularity 64", "number", "liking", "age")
SALES = ("sales", "views", "flags", "sales a view", "sales a flag")
NEIGHBOURS, DIMENSIONS, BINS = 100, 32, 32
#: A feature that more items have than this is a category: it is no reason to suggest any one.
RARE = 200
MOST_EASE_ITEMS = 3000


class Signals(NamedTuple):
    """Plain arrays, so that one kernel can take them whole."""

    #: The `TABLES`, stacked: table t has item i's neighbours in row t * items + i.
    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray
    #: What each table's entries were divided by, to bring their mean to 1.
    units: np.ndarray
    #: `SPACES` x items x `DIMENSIONS`, of length 1 or 0.
    vectors: np.ndarray
    traits: np.ndarray
    #: Items x `AXES`: the item's bin, of `BINS`.
    bins: np.ndarray
    sales: np.ndarray
    #: A mix of popularities in [0, 1], and the liked items in falling order of it.
    heat: np.ndarray
    hottest: np.ndarray
    #: The time of the latest like; NaN if none has one.
    now: float


class _Likes(NamedTuple):
    user: np.ndarray
    item: np.ndarray
    time: np.ndarray
    ago: np.ndarray
    #: The share of all likes that came later.
    behind: np.ndarray
    #: How many likes the same shopper has.
    among: np.ndarray
    strength: np.ndarray


def fit_signals(cells: Preferences, content: Content, scheme: Scheme) -> Signals | None:
    liked = cells.value > 0
    if not liked.any():
        return None
    user, item, time, value = (c[liked] for c in (cells.user, cells.item, cells.time, cells.value))
    ago = days_ago(time)
    marks = np.unique(np.quantile(ago, np.linspace(0, 1, 101)))
    behind = np.interp(ago, marks, np.linspace(0, 1, len(marks))).astype(np.float32)
    among = np.bincount(user)[user].astype(np.float32)
    likes = _Likes(user, item, time, ago, behind, among, (value / value.mean()) ** O.get("pw", 0.5))

    # Tastes drift, and a shopper who likes everything says less by each like.
    weight = (
        likes.strength
        * np.sqrt(O.get("floor", 0.15) + np.exp2(-behind / O.get("hl", 0.2)))
        * among ** -O.get("uw", 0.15)
    )
    weight /= np.sqrt(np.mean(weight**2))
    count = np.bincount(item, minlength=cells.items)

    def matrix(values: np.ndarray) -> csr_array:
        spread = np.zeros(len(liked), np.float32)
        spread[liked] = values
        return cells.matrix(spread, liked)

    user_items = matrix(weight)
    timed = ~np.isnan(time)
    if 2 * timed.sum() > len(timed):
        columns = (column[timed] for column in (user, item, time, weight))
        sequence = following(*columns, items=cells.items, keep=NEIGHBOURS)
    else:
        # With no order to learn, use the place for a cosine in which each shopper has one say.
        sequence = neighbours(matrix(weight / np.sqrt(among)).T, "cosine", k=NEIGHBOURS)
    tables = [
        fit_ease(
            user_items,
            EaseConfig(
                max_items=O.get("ei", MOST_EASE_ITEMS),
                keep=O.get("ek", 2 * NEIGHBOURS),
                regularization=O.get("lam"),
            ),
        ),
        neighbours(user_items.T, "cosine", k=NEIGHBOURS, shrinkage=10),
        sequence,
        *_feature_tables(content, np.log(2 + count, dtype=np.float32)),
    ]
    units = np.array([np.abs(table.data).mean() if table.nnz else 1 for table in tables])
    offsets = np.cumsum([0, *(table.nnz for table in tables)])
    traits = _traits(cells, likes, content.features.number)
    heat = sum(
        np.exp(traits[name])
        for name in (
            "popularity 4",
            "popularity 16",
            "popularity 64",
            "popularity 256",
            "newcomers",
        )
    )
    spaces = _audience(matrix(weight / np.sqrt(among * (count[item] + 5)))), _categories(content)
    return Signals(
        indptr=np.concatenate(
            [[0], *(t.indptr[1:] + offsets[n] for n, t in enumerate(tables))]
        ).astype(np.int32),
        indices=np.concatenate([table.indices for table in tables], dtype=np.int32),
        data=np.concatenate([t.data / units[n] for n, t in enumerate(tables)], dtype=np.float32),
        units=units,
        vectors=np.stack([_unit(space) for space in spaces]),
        traits=np.stack([traits[name] for name in TRAITS], axis=1, dtype=np.float32),
        bins=np.stack([_bins(traits[name], item) for name in AXES], axis=1),
        sales=_sales(cells, scheme),
        heat=(heat / heat.max()).astype(np.float32),
        hottest=np.argsort(-heat, kind="stable")[: np.count_nonzero(count)].astype(np.int32),
        now=float(time[timed].max()) if timed.any() else np.nan,
    )


def _holder_counts(content: Content) -> np.ndarray:
    return np.diff(content.holders.indptr)


def _feature_tables(content: Content, appeal: np.ndarray) -> list[csr_array]:
    features, rare = content.features, _holder_counts(content) <= RARE
    word = np.array([label == WORD for label in features.labels], bool)[features.label]
    chosen = (content.vectors[:, np.flatnonzero(rare & kind)] for kind in (word, ~word))
    return [sharing(vectors, appeal, keep=O.get("ck", NEIGHBOURS // 2)) for vectors in chosen]


def _categories(content: Content) -> np.ndarray:
    commonest = np.argsort(-_holder_counts(content), kind="stable")[:DIMENSIONS]
    return content.vectors[:, commonest].toarray()


def _audience(user_items: csr_array) -> np.ndarray:
    """The leading singular vectors, by subspace iteration (Halko, Martinsson and Tropp, 2011)."""
    basis = np.random.default_rng(0).standard_normal(
        (user_items.shape[1], DIMENSIONS + 8), np.float32
    )
    for _ in range(3):
        basis = np.linalg.qr(user_items.T @ (user_items @ basis))[0]
    projected = user_items @ basis
    strengths, rotation = np.linalg.eigh(projected.T @ projected)
    # The very first only says what is popular.
    vectors = (basis @ rotation * np.sqrt(np.maximum(strengths, 0)))[:, -DIMENSIONS - 1 : -1]
    return vectors * (np.bincount(user_items.indices, minlength=len(basis)) > 0)[:, None]


def _unit(vectors: np.ndarray) -> np.ndarray:
    padded = np.zeros((len(vectors), DIMENSIONS), np.float32)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    padded[:, : vectors.shape[1]] = vectors / np.maximum(lengths, 1e-9)
    return padded


def _traits(cells: Preferences, likes: _Likes, number: np.ndarray) -> dict[str, np.ndarray]:
    items, item, ago = cells.items, likes.item, likes.ago

    def share(weights: np.ndarray) -> np.ndarray:
        totals = np.bincount(item, weights, items)
        return np.log(1000 * totals / totals.sum() + 0.02)

    def damped_mean(of: np.ndarray, values: np.ndarray) -> np.ndarray:
        totals = np.bincount(of, values, items) + 5 * values.mean()
        return totals / (np.bincount(of, minlength=items) + 5)

    voice = likes.strength * likes.among ** -O.get("puw", 0.15)
    traits = {f"popularity {days}": share(voice * np.exp2(-ago / days)) for days in HALF_LIVES}
    traits["newcomers"] = share(likes.strength * np.exp2(-likes.behind / 0.15) / (likes.among + 5))
    first, last = np.zeros(items, np.float32), np.full(items, ago.max())
    np.maximum.at(first, item, ago)
    np.minimum.at(last, item, ago)
    traits["age"], traits["idle"] = np.log1p(first) - np.log1p(ago.max()), np.log1p(last)
    counted = cells.value != 0
    traits["liking"] = damped_mean(cells.item[counted], cells.value[counted])
    # How far into their histories shoppers come to the item.
    place = np.arange(len(item)) - np.searchsorted(likes.user, likes.user)
    traits["stage"] = damped_mean(
        item, np.log1p(np.where(np.isnan(likes.time), likes.among, place))
    )
    known = number[item][np.isfinite(number[item])]
    below_top = np.log1p(np.maximum(known.max() - number, 0)) if len(known) else np.zeros(items)
    traits["number"] = np.where(np.isfinite(below_top), below_top, np.nanmean(below_top[item]))
    return traits


def _bins(trait: np.ndarray, liked: np.ndarray) -> np.ndarray:
    """Quarters of a standard deviation, among likes."""
    standard = (trait - trait[liked].mean()) / max(trait[liked].std(), 1e-6)
    return np.clip(4 * standard + BINS / 2, 0, BINS - 1).astype(np.uint8)


def _sales(cells: Preferences, scheme: Scheme) -> np.ndarray:
    bought, viewed, flagged = (
        (cells.parts[:, scheme.kinds == kind] > 0).any(axis=1)
        for kind in (Kind.PURCHASE, Kind.COUNT, Kind.FLAG)
    )

    def count(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(cells.item[chosen], minlength=cells.items)

    def rate(step: np.ndarray) -> np.ndarray:
        usual = ((bought & step).sum() + 1) / (step.sum() + 2)
        return np.log((count(bought & step) + 5 * usual) / (count(step) + 5))

    counts = [np.log1p(count(chosen)) for chosen in (bought, viewed, flagged)]
    return np.stack([*counts, rate(viewed), rate(flagged)], axis=1, dtype=np.float32)
