import json
import shutil
from pathlib import Path
from typing import Annotated

import typer

from clickstream.core.errors import ClickstreamError

_DISTRIBUTION = "clickstream-warehouse"
_IGNORED = (".clickstream/", ".env", ".user.yml", ".venv/", "logs/", "target/")


def init(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Copy out the dbt project and a CI workflow, to add models of your own."""
    from clickstream.warehouse.dbt import copy_project

    if folder.exists() and any(entry.name not in (".git", ".venv") for entry in folder.iterdir()):
        raise ClickstreamError(f"{folder} is not empty. Choose a new folder, so that nothing is overwritten.")
    workflows = folder / ".github" / "workflows"
    workflows.mkdir(parents=True)
    shutil.copyfile(Path(__file__).parent.parent / "templates" / "ci.yml", workflows / "dbt.yml")
    copy_project(folder)
    (folder / ".gitignore").write_text("".join(f"{name}\n" for name in _IGNORED))
    address = _installed_from()
    (folder / "requirements.txt").write_text(f"{_DISTRIBUTION} @ {address}\n")

    print(f"Copied the dbt project to {folder}. Commands that run there use this copy.")
    if "file://" in address:
        print("requirements.txt names a path on this machine. Change it to one that your CI can reach.")


def _installed_from() -> str:
    """Where this very version came from. Its bare name could resolve to somebody else's package."""
    from importlib.metadata import distribution

    origin = json.loads(distribution(_DISTRIBUTION).read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        return f"{vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return str(origin.get("url", "file:///path/to/the/wheel"))
