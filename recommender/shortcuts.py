"""Everything that a host site calls. Import it once Django is set up, as you would models."""

from .attribution.crediting import credit_list, credit_purchase, credit_refund
from .attribution.loading import PastList, PastSale, load_traffic
from .attribution.privacy import export_attribution
from .catalogue import items_by_key
from .errors import InvalidInput
from .figures import RatingSummary, audience_is_simulated, rating_summary, tag_summary, tagged
from .history import erase, export_history, forget, history, mute
from .importing import load_events
from .profiles import Outsider, Who, has_consent
from .recording import record, withdraw
from .serving.ratings import predict_rating
from .serving.recommending import recommend
from .serving.results import Recommendation, Recommendations
from .serving.tastes import ItemFigures, item_figures, taste, taste_groups

__all__ = [
    "InvalidInput",
    "ItemFigures",
    "Outsider",
    "PastList",
    "PastSale",
    "RatingSummary",
    "Recommendation",
    "Recommendations",
    "Who",
    "audience_is_simulated",
    "credit_list",
    "credit_purchase",
    "credit_refund",
    "erase",
    "export_attribution",
    "export_history",
    "forget",
    "has_consent",
    "history",
    "item_figures",
    "items_by_key",
    "load_events",
    "load_traffic",
    "mute",
    "predict_rating",
    "rating_summary",
    "recommend",
    "record",
    "tag_summary",
    "tagged",
    "taste",
    "taste_groups",
    "withdraw",
]
