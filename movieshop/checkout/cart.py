"""The cart. An account's is found by its user; a guest's by a token in their session."""

import hashlib
import uuid
from dataclasses import dataclass, field
from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.backends.base import SessionBase
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from movieshop.catalog.models import Movie

from .errors import CheckoutError
from .library import Shopper, owned_movies
from .models import CartItem, Order, OrderLine
from .money import payable

#: Stripe Checkout takes no more lines than this.
MAX_FILMS = 100
GUEST_CART_LIFE = timedelta(days=30)
SESSION_KEY = "cart"


@dataclass
class Cart:
    #: What checkout would charge for.
    movies: list[Movie] = field(default_factory=list)
    #: No longer on sale. Checkout is refused until they are removed.
    withdrawn: list[Movie] = field(default_factory=list)
    #: In an order whose payment is still on its way, so not charged for again.
    awaiting: list[Movie] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.movies) + len(self.withdrawn) + len(self.awaiting)

    @property
    def total(self) -> Decimal:
        return sum((payable(movie.price) for movie in self.movies), Decimal(0))

    @property
    def fingerprint(self) -> str:
        """Changes whenever what would be bought, or its price, does."""
        lines = sorted((movie.pk, str(payable(movie.price))) for movie in self.movies)
        return hashlib.sha256(repr((settings.CURRENCY, lines)).encode()).hexdigest()


def _owner(user: Shopper, session: SessionBase | None) -> dict[str, Any]:
    if user.is_authenticated:
        return {"user": user}
    return {"guest": session[SESSION_KEY]} if session and SESSION_KEY in session else {}


def cart_items(*, user: Shopper, session: SessionBase | None = None) -> QuerySet[CartItem]:
    owner = _owner(user, session)
    if not owner:
        return CartItem.objects.none()
    return CartItem.objects.filter(**owner).exclude(movie__in=owned_movies(user))


def read_cart(*, user: Shopper, session: SessionBase | None = None) -> Cart:
    being_paid_for = OrderLine.objects.filter(
        movie=OuterRef("movie"),
        order__user=OuterRef("user"),
        order__status__in=[Order.Status.PROCESSING, Order.Status.HELD],
    )
    items = cart_items(user=user, session=session).select_related("movie").order_by("id")
    cart = Cart()
    for item in items.annotate(awaiting=Exists(being_paid_for)):
        if item.awaiting:
            cart.awaiting.append(item.movie)
        elif item.movie.available:
            cart.movies.append(item.movie)
        else:
            cart.withdrawn.append(item.movie)
    return cart


def add_to_cart(*, user: Shopper, movie: Movie, session: SessionBase | None = None) -> None:
    """Adding a film twice leaves one. A guest needs a session."""
    if not movie.available:
        raise CheckoutError(_("“%(title)s” is no longer on sale.") % {"title": movie})
    if owned_movies(user).filter(pk=movie.pk).exists():
        raise CheckoutError(_("You already own “%(title)s”.") % {"title": movie})
    if cart_items(user=user, session=session).exclude(movie=movie).count() >= MAX_FILMS:
        raise CheckoutError(
            _("A cart holds up to %(limit)d films. Check out, then add more.")
            % {"limit": MAX_FILMS}
        )
    if not user.is_authenticated:
        if session is None:
            raise CheckoutError(_("Sign in to use a cart."))
        session.setdefault(SESSION_KEY, uuid.uuid4().hex)
    CartItem.objects.get_or_create(movie=movie, **_owner(user, session))


def remove_from_cart(*, user: Shopper, movie: Movie, session: SessionBase | None = None) -> None:
    cart_items(user=user, session=session).filter(movie=movie).delete()


def merge_guest_cart(*, user: User, session: SessionBase) -> None:
    """Move a guest's films to the account they signed in to, except those it owns."""
    if not (token := session.pop(SESSION_KEY, None)):
        return
    guest_items = CartItem.objects.filter(guest=token)
    with transaction.atomic():
        wanted = guest_items.exclude(movie__in=owned_movies(user)).order_by("id")
        CartItem.objects.bulk_create(
            [CartItem(user=user, movie_id=item.movie_id) for item in wanted], ignore_conflicts=True
        )
        guest_items.delete()


def prune_guest_carts() -> None:
    CartItem.objects.filter(user=None, added__lt=timezone.now() - GUEST_CART_LIFE).delete()
