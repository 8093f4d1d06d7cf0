"""Settings, one topic a file, all read from the environment."""

from .api import *
from .apps import *
from .core import *
from .monitoring import *
from .payments import *
from .queue import *
from .security import *
from .storefront import *
