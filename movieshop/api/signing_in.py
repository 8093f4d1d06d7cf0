"""Signing up and in through allauth's forms, whose rules and lock-outs the pages share."""

from allauth.account.forms import LoginForm, SignupForm
from allauth.account.models import EmailAddress
from allauth.account.signals import user_signed_up
from django.contrib.auth.models import User
from django.core.exceptions import NON_FIELD_ERRORS
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_variables
from rest_framework.exceptions import Throttled, ValidationError

#: The longest that allauth's default limits on wrong passwords last.
LOCK_OUT_SECONDS = 300


@sensitive_variables()
def account_for(*, request: HttpRequest, login: str, password: str) -> User | None:
    """`login` is a username or an e-mail address."""
    form = LoginForm({"login": login, "password": password}, request=request)
    if form.has_error(NON_FIELD_ERRORS, "too_many_login_attempts"):
        raise Throttled(LOCK_OUT_SECONDS, _("Too many wrong passwords."))
    return form.user if form.is_valid() else None


@sensitive_variables()
def sign_up(*, request: HttpRequest, username: str, email: str, password: str) -> User:
    passwords = {"password1": password, "password2": password}
    form = SignupForm({"username": username, "email": email, **passwords})
    if not form.is_valid():
        raise ValidationError({name.rstrip("12"): [*told] for name, told in form.errors.items()})
    try:
        with transaction.atomic():
            user, _response = form.try_save(request)
    except IntegrityError:  # Someone took the name since the form was checked.
        user = None
    if user is None:
        raise ValidationError(_("An account with that name or address exists."))
    user_signed_up.send(User, request=request, user=user)
    for address in EmailAddress.objects.filter(user=user, verified=False):
        address.send_confirmation(request, signup=True)
    return user
