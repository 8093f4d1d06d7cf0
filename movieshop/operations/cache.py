"""A cache that survives the loss of Redis."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.core.cache.backends.base import BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError

RETRY_SECONDS = 10

logger = logging.getLogger(__name__)


def _delegate(method: str) -> Callable[..., Any]:
    def call(cache: "RedisOrLocalCache", *args: Any, **kwargs: Any) -> Any:
        if time.monotonic() >= cache.retry_at:
            try:
                return getattr(cache.redis, method)(*args, **kwargs)
            except RedisError as error:
                logger.warning("Redis is unavailable, so this process caches alone: %s", error)
                cache.retry_at = time.monotonic() + RETRY_SECONDS
        return getattr(cache.local, method)(*args, **kwargs)

    return call


class RedisOrLocalCache(BaseCache):
    """Rate limits count in Redis, across processes, and in each process while Redis is down."""

    def __init__(self, location: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.redis = RedisCache(location, params)
        self.local = LocMemCache(location, {"OPTIONS": {"MAX_ENTRIES": 20_000}})
        self.retry_at = 0.0

    add = _delegate("add")
    clear = _delegate("clear")
    delete = _delegate("delete")
    get = _delegate("get")
    incr = _delegate("incr")
    set = _delegate("set")
    touch = _delegate("touch")
