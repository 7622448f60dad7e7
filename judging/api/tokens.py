"""Signing in with a token, of which only the digest is stored."""

from django.contrib.auth.models import User
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from judging.models import ApiToken
from judging.models.access import token_digest


class HashedTokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiToken] | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in ("bearer", "token"):
            return None
        tokens = ApiToken.objects.select_related("user").filter(user__is_active=True)
        stored = tokens.filter(token_digest=token_digest(token.strip())).first()
        if stored is None:
            raise AuthenticationFailed("This token is not valid. Make one on the Account page.")
        return stored.user, stored

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"
