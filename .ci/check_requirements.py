"""Fail if the requirements files no longer agree with pyproject.toml. Needs no network."""

import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name


def differences(path: Path, declared: list[str]) -> Iterator[str]:
    text = path.read_text()
    if "://" in text:
        yield f"{path} names a registry or a URL"
    pins = re.findall(r"^([\w.-]+)==(\S+)(.*)", text, re.MULTILINE)
    wanted = [each for each in map(Requirement, declared) if each.name != "movieshop"]
    for requirement in wanted:
        versions = [
            version for name, version, _ in pins if name == canonicalize_name(requirement.name)
        ]
        if not versions or not all(version in requirement.specifier for version in versions):
            yield f"{path} does not satisfy {requirement}"
    names = {canonicalize_name(requirement.name) for requirement in wanted}
    for name, _, origin in pins:
        if "pyproject.toml" in origin and name not in names:
            yield f"{path} has {name}, which pyproject.toml no longer lists"


pyproject = tomllib.loads(Path("pyproject.toml").read_text())
extras = pyproject["project"]["optional-dependencies"].values()
runtime = pyproject["project"]["dependencies"] + [each for extra in extras for each in extra]
found = [
    *differences(Path("requirements.txt"), runtime),
    *differences(Path("requirements-dev.txt"), pyproject["dependency-groups"]["dev"]),
]
if found:
    sys.exit("\n".join([*found, "Run `make requirements`."]))
