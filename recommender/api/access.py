"""Who may call an endpoint, and for whom they act."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from rest_framework.exceptions import NotAuthenticated, PermissionDenied
from rest_framework.request import Request

from ..models.keys import ServerKey
from ..profiles import Outsider, Who


@dataclass(frozen=True, kw_only=True)
class Access:
    guests: bool = False
    #: If set, an account must be staff and have this permission.
    permission: str = ""
    #: The scope that admits a server key: "any" for every key, or empty for none.
    scope: str = ""

    def enforce(self, request: Request) -> None:
        user = request.user
        if is_server(request):
            if not self.scope:
                raise PermissionDenied(_("This is for shoppers, not for a server key."))
            if self.scope != "any" and not getattr(request.auth, self.scope):
                raise PermissionDenied(_("This key lacks the scope “%s”.") % self.scope)
        elif not user.is_authenticated:
            if not self.guests:
                raise NotAuthenticated(_("Sign in, or send “Authorization: Bearer <token>”."))
        elif self.permission and not (user.is_staff and user.has_perm(self.permission)):
            raise PermissionDenied(_("This is for staff with the permission %s.") % self.permission)


PUBLIC = Access(guests=True, scope="any")
VISITORS = Access(guests=True)
SHOPPERS = Access()


def is_server(request: Request) -> bool:
    return isinstance(request.auth, ServerKey)


def acting_for(request: Request, user: str | None) -> Who:
    """The caller; or, for a server key, the outside user that it names, if any."""
    if is_server(request):
        return Outsider(user) if user else None
    if user:
        raise PermissionDenied(_("Only a server key may name a user."))
    return request
