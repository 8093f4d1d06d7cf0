"""The examples in docs/api.md, run with curl against a real server."""

import csv
import json
import os
import re
import subprocess
from pathlib import Path

from movieshop.demo import CATALOGUE
from recommender.api import hooks
from recommender.building.rebuild import rebuild
from recommender.shortcuts import Outsider, record
from tests.programs import require

PAGE = (Path(__file__).parents[3] / "docs" / "api.md").read_text()
EXAMPLES = re.findall(r"```sh\n(.*?)```\n```json\n(.*?)```", PAGE, re.S)


def assert_abridges(shown, actual, variables):
    if isinstance(shown, dict):
        for name, value in shown.items():
            assert name in actual, actual
            assert_abridges(value, actual[name], variables)
    elif isinstance(shown, list):
        for value, entry in zip(shown, actual[: len(shown)], strict=True):
            assert_abridges(value, entry, variables)
    elif isinstance(shown, str) and shown.startswith("$"):
        assert variables.setdefault(shown[1:], str(actual)) == str(actual)
    else:
        assert actual == shown or (shown == "…" and actual is not None)


def test_the_examples_give_the_answers_shown(live_server, make_movie, server):
    require("curl")
    with CATALOGUE.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for genre in ("Animation", "Crime"):
        camp = [row for row in rows if genre in row["genres"] and "1994" <= row["year"] <= "1999"]
        for row in camp:
            if not row["item"].startswith("toy-story") or genre == "Animation":
                movie = make_movie(
                    row["item"], title=row["title"], year=row["year"], genres=[genre]
                )
                for fan in range(4):
                    record(Outsider(f"{genre}{fan}"), movie, "rating", 5)
    rebuild()

    variables = {"API": f"{live_server.url}/api/v1", "KEY": server.secret}
    assert len(EXAMPLES) == PAGE.count("```sh")
    for commands, shown in EXAMPLES:
        environment = {"PATH": os.environ["PATH"], **variables}
        ran = subprocess.run(
            ["sh", "-ec", commands], env=environment, capture_output=True, check=True
        )
        assert_abridges(json.loads(shown), json.loads(ran.stdout), variables)


def test_the_example_of_hooks_shows_and_filters_items(shop, guest, monkeypatch):
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], namespace)
    monkeypatch.setattr(hooks.hooks(), "__class__", namespace["MyHooks"])
    results = guest.get("shelves/top_rated/?since=2005")["results"]
    assert {(entry["item"], entry["year"]) for entry in results} == {("toy", 2005), ("heat", 2005)}
    assert "price" not in results[0]


def test_the_table_of_endpoints_is_the_schema(guest):
    table = PAGE.partition("## Endpoints")[2].partition("## Errors")[0]
    listed = {
        (method.lower(), f"/api/v1/{path}")
        for methods, path in re.findall(r"`([A-Z ]+) (\S+/)`", table)
        for method in methods.split()
    }
    paths = guest.get("schema/")["paths"]
    assert listed == {(method, path) for path in paths for method in paths[path]}
