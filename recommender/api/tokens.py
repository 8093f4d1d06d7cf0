"""Giving tokens to accounts."""

from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from ..models.keys import Token

MAX_TOKENS = 100


def tokens_of(user: Any) -> QuerySet[Token]:
    """Those that still work, newest first."""
    return Token.objects.filter(user=user, password_mark=user.get_session_auth_hash())


@transaction.atomic
def issue_token(*, request: HttpRequest, user: Any, name: str) -> tuple[Token, str]:
    """This is a sign-in, so what the caller did as a guest passes to the account."""
    token = Token(user=user, name=name, password_mark=user.get_session_auth_hash())
    secret = token.issue()
    kept = list(tokens_of(user).values_list("pk", flat=True)[:MAX_TOKENS])
    Token.objects.filter(user=user).exclude(pk__in=kept).delete()
    user_logged_in.send(type(user), request=request, user=user)
    return token, secret
