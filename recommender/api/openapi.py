"""What the OpenAPI schema says of every endpoint: its credentials and its errors."""

from collections.abc import Callable
from typing import Any, TypeVar

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import EndpointEnumerator, SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import (
    OpenApiExample,
    PolymorphicProxySerializer,
    extend_schema,
    inline_serializer,
)
from rest_framework import serializers

from .authentication import BearerAuthentication

Method = TypeVar("Method", bound=Callable[..., Any])


class Problem(serializers.Serializer):
    code = serializers.CharField(help_text="For programs, such as `invalid` or `throttled`.")
    message = serializers.CharField(help_text="For people.")
    fields = serializers.DictField(  # type: ignore[assignment]
        child=serializers.ListField(child=serializers.CharField()),
        help_text="Messages by field. In a batch, a name starts with an index: `2.value`.",
    )


class Error(serializers.Serializer):
    error = Problem()


def listing(entry: type[serializers.Serializer]) -> serializers.Serializer:
    """The shape of a list that is too short to need pages."""
    return inline_serializer(f"{entry.__name__}List", {"results": entry(many=True)})


def one_or_many(entry: type[serializers.Serializer]) -> PolymorphicProxySerializer:
    shapes: Any = [entry(), entry(many=True)]
    return PolymorphicProxySerializer(f"{entry.__name__}OrBatch", shapes, None, many=False)


def sent(name: str, body: Any) -> OpenApiExample:
    return OpenApiExample(name, body, request_only=True)


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A token or a server key."}


class EndpointSchema(AutoSchema):
    view: Any

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation is not None:
            error = self.resolve_serializer(Error, "response").ref
            for status, meaning in {"4XX": "Refused.", "503": "Try again later."}.items():
                content = {"application/json": {"schema": error}}
                operation["responses"][status] = {"description": meaning, "content": content}
        return operation

    def get_auth(self) -> list[Any]:
        schemes = [scheme for scheme in super().get_auth() if scheme]
        return [*schemes, {}] if self.view.access_for(self.method).guests else schemes

    def get_description(self) -> str:  # type: ignore[override]
        access = self.view.access_for(self.method)
        callers = ["guests"] if access.guests else []
        callers.append(f"staff with `{access.permission}`" if access.permission else "shoppers")
        if access.scope:
            callers.append("server keys" + f" with `{access.scope}`" * (access.scope != "any"))
        return f"{super().get_description()}\n\nOpen to: {', '.join(callers)}.".strip()

    def get_tags(self) -> list[str]:
        return [self.view.topic]


def documented(**options: Any) -> Callable[[Method], Method]:
    """`extend_schema`, which by itself would build on the host's DEFAULT_SCHEMA_CLASS."""

    def decorate(method: Any) -> Any:
        method.kwargs = {"schema": EndpointSchema}
        return extend_schema(**options)(method)

    return decorate


class _OwnEndpoints(EndpointEnumerator):
    def should_include_endpoint(self, path: str, callback: Any) -> bool:
        """The host's other REST framework views may be private."""
        ours = hasattr(getattr(callback, "cls", None), "access_for")
        return ours and super().should_include_endpoint(path, callback)


class Generator(SchemaGenerator):
    endpoint_inspector_cls = _OwnEndpoints
