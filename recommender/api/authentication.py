"""Who is calling: the bearer of a token or a server key.

The queries are plain SQL, because compiling them through the ORM costs more than running them.
"""

from functools import cache
from typing import Any

from django.contrib.auth import get_user_model
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from ..models.keys import ServerKey, Token, digest_of

Caller = tuple[Any, Token | ServerKey]


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> Caller | None:
        scheme, _space, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        secret = secret.strip()
        find = _server if secret.startswith(ServerKey.PREFIX) else _account
        if secret.isascii() and (caller := find(digest_of(secret))):
            return caller
        raise AuthenticationFailed(_("This token or key is unknown, or has been revoked."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def _server(digest: str) -> Caller | None:
    columns = ("id", *ServerKey.SCOPES)
    query = f"SELECT {', '.join(columns)} FROM {ServerKey._meta.db_table} WHERE digest = %s"
    with connection.cursor() as cursor:
        cursor.execute(query, [digest])
        row = cursor.fetchone()
    return row and (AnonymousUser(), ServerKey(**dict(zip(columns, row, strict=True))))


@cache
def _account_query() -> str:
    users: Any = get_user_model()._meta
    quote = connection.ops.quote_name
    return f"""
        SELECT u.*, t.id AS api_token_id, t.password_mark AS api_password_mark
        FROM {Token._meta.db_table} t
        JOIN {quote(users.db_table)} u ON u.{quote(users.pk.column)} = t.user_id
        WHERE t.digest = %s
    """


def _account(digest: str) -> Caller | None:
    found: Any = get_user_model()._default_manager.raw(_account_query(), [digest])
    for user in found:
        same_password = constant_time_compare(user.api_password_mark, user.get_session_auth_hash())
        if same_password and user.is_active:
            return user, Token(id=user.api_token_id, user_id=user.pk)
    return None
