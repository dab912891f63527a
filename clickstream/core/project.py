"""Finds the dbt project that commands work on."""

from pathlib import Path

PACKAGE = "clickstream"
_PYTHON_PACKAGE = Path(__file__).resolve().parents[1]


def package_dir() -> Path:
    """The dbt package inside the wheel, or around the Python package in a checkout."""
    inside = _PYTHON_PACKAGE / "project"
    return inside if inside.is_dir() else _PYTHON_PACKAGE.parent


def project_dir() -> Path:
    """The current folder if it holds a dbt project that is or installs our package, else the package."""
    here = Path.cwd()
    is_ours = (here / "macros" / "settings.sql").is_file() and (here / "models" / "sources").is_dir()
    return here if is_ours and (here / "dbt_project.yml").is_file() else package_dir()


def model_folders() -> list[Path]:
    """Where the package and the project keep their models and properties."""
    return [project_dir() / "models"]
