"""Mistakes in the `RECOMMENDER` setting."""

import inspect
from collections.abc import Iterator, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import Error
from django.core.exceptions import FieldDoesNotExist, FieldError, ImproperlyConfigured
from django.core.files.storage import FileSystemStorage
from django.db import models
from django.utils.module_loading import import_string

from recommender.catalogue import item_model
from recommender.conf import Config, config
from recommender.storage import build_storage

#: The arguments that each hook is called with.
HOOKS = {
    "available": (),
    "create_items": ("keys",),
    "consent": ("request", "user"),
    "sentiment": ("text",),
}


def setting_errors() -> Iterator[Error]:
    try:
        options = config()
    except ImproperlyConfigured as error:
        yield _error(1, str(error), "Correct RECOMMENDER in your settings.")
        return
    if wrong := list(_wrong_values(options)):
        yield from wrong
        return
    try:
        model = item_model()
    except ImproperlyConfigured as error:
        yield _error(3, str(error), "Name the model to recommend; its app must be installed.")
        return
    yield from _key_field(model, options.key_field)
    yield from _features(model, options)
    yield from _hooks(options)
    yield from _storage(options.storage)


def _error(number: int, problem: str, remedy: str) -> Error:
    return Error(problem, hint=remedy, id=f"recommender.E{number:03}")


def _list_of(kind: Any, value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(each, kind) for each in value)


def _wrong_values(options: Config) -> Iterator[Error]:
    for option in fields(options):
        name, value = option.name, getattr(options, option.name)
        if value is option.default:
            continue
        if name == "features":
            wanted = 'a dict such as {"brand": "brand__name"}'
            right = isinstance(value, Mapping) and _list_of(str, [*value, *value.values()])
        elif name == "rating_scale":
            wanted = "the lowest and the highest rating, such as (1, 5)"
            right = _list_of(int | float, value) and len(value) == 2 and value[0] < value[1]
        elif name in ("threads", "workers"):
            wanted, right = "a whole number above 0", isinstance(value, int) and value > 0
        elif isinstance(option.default, tuple):
            wanted, right = "a list of strings", _list_of(str, value)
        elif isinstance(option.default, bool):
            wanted, right = "True or False", isinstance(value, bool)
        elif isinstance(option.default, int | float):
            wanted, right = "a number above 0", isinstance(value, int | float) and value > 0
        else:
            wanted, right = "a string", isinstance(value, str)
        if not right:
            yield _error(2, f'RECOMMENDER["{name.upper()}"] is {value!r}.', f"Make it {wanted}.")


def _key_field(model: type[models.Model], name: str) -> Iterator[Error]:
    try:
        field = model._meta.pk if name == "pk" else model._meta.get_field(name)
    except FieldDoesNotExist:
        field = None
    unique = getattr(field, "unique", False) or any(
        list(constraint.fields) == [name] for constraint in model._meta.total_unique_constraints
    )
    if field is None or not field.concrete or not unique or (field.is_relation and name != "pk"):
        yield _error(
            4,
            f'RECOMMENDER["KEY_FIELD"] is {name!r}, which is not a unique column of '
            f"{model._meta.label}.",
            "Name a field that has unique=True, or leave the key out to use the primary key.",
        )


def _features(model: type[models.Model], options: Config) -> Iterator[Error]:
    for lookup in [*options.features.values(), *options.text_fields]:
        try:
            model._base_manager.values_list(lookup)
        except FieldError as error:
            yield _error(
                5,
                f"RECOMMENDER has the lookup {lookup!r}, which {model._meta.label} lacks: {error}",
                'Write FEATURES and TEXT_FIELDS as for values(), such as "brand__name".',
            )
    for label in options.classes:
        if label not in options.features:
            yield _error(
                6,
                f'RECOMMENDER["CLASSES"] has {label!r}, which is not a label in FEATURES.',
                f"Choose among {list(options.features)}, or add it to FEATURES.",
            )


def _hooks(options: Config) -> Iterator[Error]:
    for name, arguments in HOOKS.items():
        path = getattr(options, name)
        if path is None:
            continue
        try:
            inspect.signature(import_string(path)).bind(*arguments)
        except (ImportError, TypeError) as error:
            yield _error(
                7,
                f'RECOMMENDER["{name.upper()}"] is {path!r}, which cannot be called: {error}',
                f"Give the dotted path of a function that takes ({', '.join(arguments)}).",
            )


def _storage(alias: str) -> Iterator[Error]:
    remedy = (
        f'Set STORAGES["{alias}"] = {{"BACKEND": "django.core.files.storage.FileSystemStorage", '
        '"OPTIONS": {"location": "/a/private/folder"}}, and keep the "default" and "staticfiles" '
        "entries."
    )
    try:
        storage = build_storage()
    except ImproperlyConfigured as error:
        yield _error(8, f"There is no storage for builds: {error}", remedy)
        return
    if isinstance(storage, FileSystemStorage):
        sources = [
            each[1] if isinstance(each, list | tuple) else each
            for each in settings.STATICFILES_DIRS
        ]
        for served in filter(None, [settings.MEDIA_ROOT, settings.STATIC_ROOT, *sources]):
            if Path(storage.location).resolve().is_relative_to(Path(served).resolve()):
                problem = f"Builds hold shoppers' histories, and {served} is served to the public."
                yield _error(9, problem, remedy)
