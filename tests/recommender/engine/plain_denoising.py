"""The denoising rules, written slowly and obviously."""

from collections import Counter, defaultdict
from math import inf, isnan, log1p, nan

from recommender.engine.denoising import MUTED, OWNED, RATED, REFUSED
from recommender.engine.events import IMPORT, MUTE
from tests.recommender.engine.acts import NAMES

PASSIVE = ("view", "dwell")


def denoise(acts, scheme):
    """Each user's cells, as (item, raw, stars, time, state), and the count for each rule."""
    dropped, cells = Counter(), {}
    counted = {name for name, weight in zip(NAMES, scheme.weights, strict=True) if weight}
    for user in {act.user for act in acts}:
        history = sorted((act for act in acts if act.user == user), key=_when)
        too_fast = _too_fast(history, scheme.noise, counted)
        placed = []
        for item in {act.item for act in history}:
            own = [(n, act) for n, act in enumerate(history) if act.item == item]
            kept, stated = _sift(own, too_fast, scheme.noise, counted, dropped)
            places = [n for name in counted for n, _ in kept[name]]
            if places := places or [n for n, _ in stated.values()]:
                muted = any(act.marks & MUTE for _, act in own)
                raw = {} if muted else _raw(kept, counted, scheme.neutral_rating)
                stars = kept["rating"][-1][1].value if kept["rating"] else nan
                vote = stated["vote"][1].value if "vote" in stated else 0
                state = RATED * ("rating" in stated or vote > 0) + OWNED * ("purchase" in stated)
                state += REFUSED * (vote < 0) + MUTED * muted
                row = [raw.get(name, 0) for name in NAMES]
                placed.append((max(places), (item, row, stars, history[max(places)].time, state)))
        cells[user] = [cell for _, cell in sorted(placed)]
    return cells, dropped


def _when(act):
    return -inf if isnan(act.time) else act.time


def _too_fast(history, noise, counted):
    rules, crawler = {}, False
    for name in set(NAMES) - {"purchase"}:
        timed = [
            (n, act.time)
            for n, act in enumerate(history)
            if act.behaviour == name and not isnan(act.time)
            if name in PASSIVE or not act.marks & IMPORT
        ]
        for last, now in timed:
            minute = {n: time for n, time in timed if n <= last and now - time < 60}
            moments = len(set(minute.values()))
            count = len(minute) if name in PASSIVE else moments
            if count > noise.burst_per_minute and moments > 1:
                rules |= dict.fromkeys(minute, "bursts")
            day = [n for n, time in timed if n <= last and now - time < 86400]
            crawler |= name == "view" and name in counted and len(day) > noise.crawler_views
    if crawler:
        rules |= {n: "crawlers" for n, act in enumerate(history) if act.behaviour in PASSIVE}
    return rules


def _sift(own, too_fast, noise, counted, dropped):
    kept, stated, open_view = defaultdict(list), {}, None
    for n, act in own:
        name, earlier = act.behaviour, kept[act.behaviour]
        gap = act.time - earlier[-1][1].time if earlier else nan
        if isnan(act.value) or (act.value == 0 and name in ("vote", "bookmark", "purchase")):
            if name == "purchase":
                dropped["refunds"] += len(earlier)
            elif gap < noise.undo_seconds:
                dropped["undone"] += 1
            earlier.clear()
            stated.pop(name, None)
            continue
        if name in ("rating", "vote", "bookmark", "purchase"):
            stated[name] = n, act
        rule = too_fast.get(n)
        if not rule and name == "dwell" and act.value < noise.bounce_seconds:
            rule = "bounces"
        if not rule and name == "dwell" and act.value > noise.idle_seconds:
            rule = "idle_tabs"
        if not rule and name != "tag" and gap < noise.repeat_seconds:
            rule = "repeats" if act.value == earlier[-1][1].value else None
        if name == "dwell" and name in counted:
            if (
                rule == "bounces"
                and open_view in kept["view"]
                and act.time - open_view[1].time < 60
            ):
                kept["view"].remove(open_view)
                dropped["bounces"] += 1
            open_view = None
        if rule:
            dropped[rule] += 1
        else:
            earlier.append((n, act))
            open_view = (n, act) if name == "view" and name in counted else open_view
    return kept, stated


def _raw(kept, counted, neutral):
    formulas = {
        "rating": lambda values: values[-1] - neutral,
        "vote": lambda values: values[-1],
        "bookmark": lambda values: values[-1],
        "purchase": lambda values: 1,
        "tag": lambda values: mean if (mean := sum(values) / len(values)) < 0 else max(mean, 0.3),
        "view": lambda values: log1p(sum(values)),
        "dwell": lambda values: min(sum(values), 600),
    }
    raw = {n: formulas[n]([act.value for _, act in kept[n]]) for n in counted if kept[n]}
    opinions = sorted((kept[name][-1], raw[name]) for name in ("rating", "vote") if raw.get(name))
    if opinions and opinions[-1][1] < 0:
        dislike = opinions[-1][0][1]
        bought_after = "purchase" in raw and _when(kept["purchase"][-1][1]) > _when(dislike)
        raw = {n: v for n, v in raw.items() if v < 0 or (n == "purchase" and bought_after)}
    return raw
