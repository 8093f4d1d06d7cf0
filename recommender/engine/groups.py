"""Clusters of items that the same people like, named after what marks them out."""

import numpy as np

from .clusters import ClusterConfig, cluster
from .features import Features

MOST_GROUPS, ITEMS_PER_GROUP, NAME_PARTS = 24, 25, 3
#: A feature names a cluster only if it is this much commoner inside it than overall.
LEAST_LIFT = 1.5


def name_groups(
    factors: np.ndarray, likes: np.ndarray, features: Features
) -> dict[str, np.ndarray]:
    """Each cluster's items, most liked first; the most liked cluster comes first too."""
    count = int(np.clip(np.count_nonzero(likes) // ITEMS_PER_GROUP, 2, MOST_GROUPS))
    labels = cluster(factors * (likes > 0)[:, None], ClusterConfig(count=count)).labels
    # Well-known items say more about a cluster than its long tail does.
    weight = np.sqrt(likes)
    overall = weight @ features.has / max(weight.sum(), 1)
    groups: dict[str, np.ndarray] = {}
    for label in np.argsort(-np.bincount(labels[labels >= 0], likes[labels >= 0]), kind="stable"):
        items = np.flatnonzero(labels == label)
        has = features.has[items]
        inside = weight[items] @ has / weight[items].sum()
        lift = inside / np.maximum(overall, 1e-12)
        marks = inside * np.log(np.maximum(lift, 1)) * (lift >= LEAST_LIFT) * (has.sum(axis=0) > 1)
        top = [f for f in np.argsort(-marks, kind="stable")[: 2 * NAME_PARTS] if marks[f] > 0]
        parts = dict.fromkeys(features.values[f][:1].upper() + features.values[f][1:] for f in top)
        name = ", ".join(list(parts)[:NAME_PARTS]) or "Mixed"
        if name in groups:
            name = f"{name} ({len(groups) + 1})"
        groups[name] = items[np.argsort(-likes[items], kind="stable")].astype(np.int32)
    return groups
