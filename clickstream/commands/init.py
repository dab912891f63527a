import json
import re
import shutil
from pathlib import Path
from typing import Annotated

import typer

from clickstream.core.errors import ClickstreamError
from clickstream.core.project import installed_in, package_dir

_DISTRIBUTION = "clickstream-warehouse"
_IGNORED = (
    ".clickstream/",
    ".env",
    ".user.yml",
    ".venv/",
    "dbt_packages/",
    "logs/",
    "package-lock.yml",
    "target/",
)


def init(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Start a dbt project of your own that installs the package, with its rule seeds and a CI workflow."""
    if folder.exists() and any(entry.name not in (".git", ".venv") for entry in folder.iterdir()):
        raise ClickstreamError(f"{folder} is not empty. Choose a new folder, so that nothing is overwritten.")
    package, address = package_dir(), _installed_from()
    shutil.copytree(package / "starter", folder, dirs_exist_ok=True)
    # The package's YAML goes on describing and testing these seeds.
    shutil.copytree(package / "seeds", folder / "seeds", ignore=shutil.ignore_patterns("*.yml", "generated"))
    shutil.copyfile(package / "profiles.yml", folder / "profiles.yml")
    (folder / "github").rename(folder / ".github")
    (folder / ".gitignore").write_text("".join(f"{name}\n" for name in _IGNORED))
    (folder / "requirements.txt").write_text(f"{_DISTRIBUTION} @ {address}\n")

    replaced = "".join(
        f"    {seed.stem}: {{+enabled: false}}\n" for seed in sorted(folder.glob("seeds/*.csv"))
    )
    _fill(folder / "dbt_project.yml", r"    SEEDS: .*\n", replaced)
    _fill(folder / "packages.yml", "PACKAGE_FOLDER", json.dumps(str(package))[1:-1].replace("'", r"\\'"))
    installed_in(folder).parent.mkdir()
    installed_in(folder).symlink_to(package)

    print(f"Wrote a dbt project to {folder}. Commands that run there build it, with the package's models.")
    if "file://" in address:
        print("requirements.txt names a path on this machine. Change it to one that your CI can reach.")


def _fill(file: Path, placeholder: str, text: str) -> None:
    file.write_text(re.sub(placeholder, lambda _: text, file.read_text()))


def _installed_from() -> str:
    """Where this very version came from. Its bare name could resolve to somebody else's package."""
    from importlib.metadata import distribution

    origin = json.loads(distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return str(origin.get("url", "file:///path/to/the/wheel"))
