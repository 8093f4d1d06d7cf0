from tests.movieshop.conftest import buy, films, shop, signed_in

__all__ = ["buy", "films", "shop", "signed_in"]
