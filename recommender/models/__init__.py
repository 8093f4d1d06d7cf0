from . import attribution, keys, screens, steering
from .builds import Build, BuildTable, ItemClass, State
from .events import Batch, Behaviour, Event, Item, Profile
from .jobs import Job
from .steering import Experiment, Rule
from .tuning import Shelf, SimilarityTable, Tuning

__all__ = [
    "Batch",
    "Behaviour",
    "Build",
    "BuildTable",
    "Event",
    "Experiment",
    "Item",
    "ItemClass",
    "Job",
    "Profile",
    "Rule",
    "Shelf",
    "SimilarityTable",
    "State",
    "Tuning",
    "attribution",
    "keys",
    "screens",
    "steering",
]
