"""Getting and revoking tokens."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from rest_framework import serializers
from rest_framework.exceptions import AuthenticationFailed, NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from ...models.keys import Token
from ..access import SHOPPERS, VISITORS
from ..fields import Body, checked
from ..hooks import hooks
from ..openapi import documented, sent
from ..throttling import address_of, spend
from ..tokens import issue_token, tokens_of
from .base import ApiView, PagedView


class Password(Body):
    password = serializers.CharField(max_length=4096, trim_whitespace=False)


class SignIn(Password):
    username = serializers.CharField(max_length=320)
    name = serializers.CharField(
        max_length=100, default="API", help_text="Tells this token from others, such as “Phone”."
    )


class HeldToken(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    created = serializers.DateTimeField()


class NewToken(HeldToken):
    token = serializers.CharField(help_text="Shown only now. Send it as `Authorization: Bearer`.")


def token_response(request: Request, user: Any, name: str) -> Response:
    token, secret = issue_token(request=request._request, user=user, name=name)
    return Response({**HeldToken(token).data, "token": secret}, 201)


class Tokens(PagedView):
    access, topic = {"GET": SHOPPERS, "POST": VISITORS}, "account"

    @documented(summary="Your tokens", responses=HeldToken(many=True))
    def get(self, request: Request) -> Response:
        return self.page_of(tokens_of(request.user), HeldToken)

    @documented(
        summary="Sign in and get a token",
        request=SignIn,
        responses={201: NewToken},
        examples=[sent("A phone", {"username": "me", "password": "my password", "name": "Phone"})],
    )
    @sensitive_variables()
    def post(self, request: Request) -> Response:
        """The token works until it is revoked or the password changes."""
        spend("sign_in", address_of(request))
        given = checked(SignIn, request.data)
        user = hooks().sign_in(request, given["username"], given["password"])
        if user is None or not user.is_active:
            raise AuthenticationFailed(_("The username or the password is wrong."))
        return token_response(request, user, given["name"])


class OneToken(ApiView):
    topic = "account"

    @documented(summary="Revoke a token", responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        get_object_or_404(tokens_of(request.user), pk=id).delete()
        return Response(status=204)


class CurrentToken(ApiView):
    topic = "account"

    @documented(summary="Sign out: revoke the token in use", responses={204: None})
    def delete(self, request: Request) -> Response:
        if not isinstance(request.auth, Token):
            raise NotFound(_("This request came with a cookie, not a token."))
        request.auth.delete()
        return Response(status=204)
