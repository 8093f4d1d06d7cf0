"""Fill a shop with the demo's films and simulated audience, or from a folder of real data."""

import time
from pathlib import Path

from movieshop.catalog.importing.reading import read_movies
from movieshop.catalog.importing.saving import save_movies
from movieshop.catalog.models import Movie
from recommender.files import Source
from recommender.importing import (
    Imported,
    events_from_rows,
    import_events,
    read_events,
    store_events,
)
from recommender.importing.progress import Progress, silent
from recommender.importing.storing import require_items
from recommender.models import Batch
from recommender.shortcuts import InvalidInput, audience_is_simulated

from . import CATALOGUE
from .audience import simulate
from .traffic import simulate_traffic


def load_demo(*, folder: Path | None = None, progress: Progress = silent) -> Imported | None:
    """Load films and events, all or none. Returns None if an earlier run has loaded them."""
    return _load_folder(folder.resolve(), progress) if folder else _load_simulated(progress)


def _load_simulated(progress: Progress) -> Imported | None:
    # Simulated times follow the clock, so the importer would not see a second run's as repeats.
    if audience_is_simulated():
        return None
    films = read_movies(Source.of(CATALOGUE), None)
    if not _codes() <= films.movies.keys():
        raise InvalidInput(
            "This shop has films of its own, which simulated data would mix with. "
            "Set DATA_DIR to an empty folder for the demo."
        )

    def save_films(missing: list[str]) -> None:
        # Asked again under the import lock: two runs may have started together.
        if audience_is_simulated():
            raise InvalidInput("Another run has just loaded the demo.")
        save_movies(films, progress)

    progress("Simulating an audience")
    acts = simulate(now=(now := time.time()))
    events = events_from_rows(acts, name="Simulated audience")
    done = store_events(events=events, provide_items=save_films, simulated=True, progress=progress)
    simulate_traffic(acts=acts, now=now)
    return done


def _load_folder(folder: Path, progress: Progress) -> Imported | None:
    items = folder / "items.csv"
    logs = [path for path in (folder / "events.csv", folder / "events.csv.gz") if path.exists()]
    if len(logs) != 1:
        raise InvalidInput(f"{folder} must be a folder with either events.csv or events.csv.gz.")
    if _loaded_since_changed(logs[0], items):
        return None
    if not items.exists():
        return import_events(source=logs[0], create_items=True, progress=progress)
    films = read_movies(Source.of(items), None)
    events = read_events(logs[0], None, progress)
    require_items(events, {*films.movies, *_codes()})

    def save_films(missing: list[str]) -> None:
        save_movies(films, progress)

    return store_events(events=events, provide_items=save_films, progress=progress)


def _codes() -> set[str]:
    return set(Movie.objects.values_list("code", flat=True))


def _loaded_since_changed(log: Path, items: Path) -> bool:
    # A copied file can keep its old time of modification, but not its time of status change.
    stats = [path.stat() for path in (log, items) if path.exists()]
    changed = max(max(stat.st_mtime, stat.st_ctime) for stat in stats)
    loads = Batch.objects.filter(source=str(log), complete=True)
    return any(batch.created.timestamp() > changed for batch in loads)
