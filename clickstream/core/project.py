"""Finds the dbt project that commands work on, and our package within it."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import yaml

from clickstream.core.errors import ClickstreamError

PACKAGE = "clickstream"
_PYTHON_PACKAGE = Path(__file__).resolve().parents[1]


def package_dir() -> Path:
    """The dbt package inside the wheel, or around the Python package in a checkout."""
    inside = _PYTHON_PACKAGE / "project"
    return inside if inside.is_dir() else _PYTHON_PACKAGE.parent


def project_dir() -> Path:
    """The current folder if it holds a dbt project that is or installs our package, else the package."""
    here = Path.cwd()
    if not (here / "dbt_project.yml").is_file():
        return package_dir()
    if _is_the_package(here):
        if not (here / "models" / "sources").is_dir():
            raise ClickstreamError(
                f"{here} is a copy of version 0.1, which later commands cannot build. "
                "CHANGELOG.md says how to move it to the package."
            )
        return here
    listed = "".join(
        file.read_text() for file in here.glob("*.yml") if file.stem in ("packages", "dependencies")
    )
    return here if PACKAGE in listed.lower() or installed_in(here).is_dir() else package_dir()


def installed_in(project: Path) -> Path:
    """Where `dbt deps` puts our package."""
    return project / str(_config(project).get("packages-install-path", "dbt_packages")) / PACKAGE


def installed_package() -> Path:
    """The copy of our package that dbt builds."""
    project = project_dir()
    if _is_the_package(project):
        return project
    return installed_in(project) if installed_in(project).is_dir() else package_dir()


def model_folders() -> list[Path]:
    """Where the package and the project keep their models and properties."""
    project = project_dir()
    own = [project / name for name in _config(project).get("model-paths", ["models"])]
    return list(dict.fromkeys([installed_package() / "models", *own]))


def _is_the_package(project: Path) -> bool:
    return project == package_dir() or _config(project).get("name") == PACKAGE


@lru_cache
def _parsed(text: bytes) -> dict[str, Any]:
    return dict(yaml.load(text, yaml.CSafeLoader) or {})


def _config(project: Path) -> dict[str, Any]:
    file = project / "dbt_project.yml"
    try:
        return _parsed(file.read_bytes())
    except yaml.YAMLError as error:
        raise ClickstreamError(f"{file} is not valid YAML: {error}") from None
