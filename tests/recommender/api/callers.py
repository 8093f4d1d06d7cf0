"""A program that talks to the API, with CSRF checks on as they are in production."""

import json

from django.test.client import Client, ClientHandler

from recommender.models.keys import ServerKey, Token

# Shared, because each handler loads the middleware anew.
HANDLER = ClientHandler(enforce_csrf_checks=True)


class Caller:
    def __init__(self, secret=None, **headers):
        self.secret = secret
        if secret:
            headers["Authorization"] = f"Bearer {secret}"
        self.client = Client(headers=headers)
        self.client.handler = HANDLER

    @classmethod
    def of(cls, user, **headers):
        token = Token(user=user, name="test", password_mark=user.get_session_auth_hash())
        return cls(token.issue(), **headers)

    @classmethod
    def server(cls, scopes=ServerKey.SCOPES):
        return cls(ServerKey(name="test", **dict.fromkeys(scopes, True)).issue())

    def send(self, method, path, body=None, **options):
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        address = path if "://" in path else f"/api/v1/{path}"
        return self.client.generic(method, address, data, "application/json", **options)

    def get(self, path):
        response = self.send("GET", path)
        assert response.status_code == 200, response.text
        return response.json()

    def post(self, path, body=None, **options):
        return self.send("POST", path, body, **options)

    def act(self, item, behaviour, value=None, **fields):
        return self.post("events/", {"item": item, "behaviour": behaviour, "value": value} | fields)

    def items(self, path):
        return [entry["item"] for entry in self.get(path)["results"]]


def refusal(response):
    """The status and code of an answer, which must be in the one error format."""
    error = response.json()["error"]
    assert set(error) == {"code", "message", "fields"}
    assert error["message"]
    return response.status_code, error["code"]
