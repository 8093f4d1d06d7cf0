"""Everything that a rebuild learns."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from .als import AlsModel
from .blend import Blend
from .content import Content
from .crowds import without_crowds
from .events import Events, Kind, Scheme
from .features import Fact, Features
from .popularity import Popularity
from .prediction import Predictor, Ratings
from .preferences import Preferences, preferences
from .ranking import History
from .tables import ItemTable, TableSpec, UserTable


@dataclass(frozen=True)
class Log:
    """What there is to learn from."""

    events: Events
    features: Features
    users: int
    #: Features that shoppers gave. Kept apart, since a held-out test must not see them.
    tags: tuple[Fact, ...] = ()

    @property
    def items(self) -> int:
        return self.features.has.shape[0]

    def preferences(self, scheme: Scheme, events: Events | None = None) -> Preferences:
        """What a model may learn from all the events, or from these."""
        events = self.events if events is None else events
        return without_crowds(preferences(events, scheme, users=self.users, items=self.items))


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What the operator has set."""

    scheme: Scheme
    tables: dict[str, TableSpec]
    predictor: Predictor = field(default_factory=Predictor)
    repeat_purchases: bool = False


@dataclass(frozen=True, kw_only=True)
class Model:
    """A part is missing if there was nothing to learn it from."""

    recipe: Recipe
    scales: np.ndarray
    popularity: Popularity
    content: Content
    item_tables: dict[str, ItemTable] = field(default_factory=dict)
    user_tables: dict[str, UserTable] = field(default_factory=dict)
    als: AlsModel | None = None
    ratings: Ratings | None = None
    blend: Blend | None = None
    #: Named clusters of items that the same people like; the most liked first.
    groups: dict[str, np.ndarray] = field(default_factory=dict)

    @classmethod
    def blank(cls, recipe: Recipe) -> "Model":
        scales = np.where(recipe.scheme.kinds == Kind.RATING, recipe.scheme.rating_reach, 1.0)
        nothing = Popularity(*np.zeros((7, 0), np.float32))
        return cls(recipe=recipe, scales=scales, popularity=nothing, content=Content.of(Features()))

    @classmethod
    def bare(cls, cells: Preferences, content: Content, recipe: Recipe) -> "Model":
        """With only what takes no fitting: popularity and features."""
        popularity = Popularity.of(cells, neutral_rating=recipe.scheme.neutral_rating)
        return cls(recipe=recipe, scales=cells.scales, popularity=popularity, content=content)

    @property
    def items(self) -> int:
        """How many items there were at the time of the build."""
        return len(self.popularity.popular)

    @property
    def size(self) -> int:
        """How many there are now. The newer ones come last, and have only features."""
        return self.content.items

    def with_newer_items(self, facts: Iterable[Fact], count: int) -> "Model":
        if not count:
            return self
        features = self.content.features.adding(facts, items=self.size + count)
        return replace(self, content=Content.of(features))

    def preferences(self, events: Events, *, users: int) -> Preferences:
        scheme = self.recipe.scheme
        return preferences(events, scheme, users=users, items=self.size, scales=self.scales)

    def history(self, events: Events, *, row: int = -1) -> History:
        """All of `events` must be those of user 0."""
        return History(self.preferences(events, users=1), row)
