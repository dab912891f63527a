"""The dbt project as Dagster sees it: its manifest, and the asset that each node becomes."""

import json
import re
from collections.abc import Mapping
from hashlib import sha256
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DbtProject
from filelock import FileLock

from clickstream.core.project import installed_package, model_folders, project_dir
from clickstream.core.settings import Settings
from clickstream.core.sources import raw_table
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import dbt_environment, run_dbt_or_fail

Manifest = dict[str, Any]

_FOLDERS = ("models", "macros", "seeds", "snapshots", "tests", "data-tests")
_PROJECT_FILES = ("*.yml", *(f"{name}/**/*" for name in _FOLDERS))


def topic_key(topic: str) -> dg.AssetKey:
    return dg.AssetKey(["kafka", topic])


def stg_key(topic: str) -> dg.AssetKey:
    return dg.AssetKey(["stg", raw_table(topic)])


class Translator(DagsterDbtTranslator):
    """Names an asset as SQL names it, `dds/event_v`, whatever the prefix, and groups assets by layer."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix

    def get_asset_key(self, dbt_resource_props: Mapping[str, Any]) -> dg.AssetKey:
        database, table = relation(dbt_resource_props)
        return dg.AssetKey([database.removeprefix(self._prefix), table])

    def get_asset_spec(
        self, manifest: Mapping[str, Any], unique_id: str, project: DbtProject | None
    ) -> dg.AssetSpec:
        spec = super().get_asset_spec(manifest, unique_id, project)
        return spec.replace_attributes(group_name=re.sub(r"\W", "_", spec.key.path[0]))


def relation(node: Mapping[str, Any]) -> tuple[str, str]:
    return node["schema"], node.get("alias") or node["identifier"]


def outside_sources(manifest: Manifest, settings: Settings) -> list[dg.AssetSpec]:
    """Tables that models read and no topic fills, placed in their layers."""
    translator, streamed = Translator(settings.prefix), set(map(stg_key, settings.topic_names()))
    read = (unique_id for unique_id in manifest["sources"] if manifest["child_map"][unique_id])
    specs = (translator.get_asset_spec(manifest, unique_id, None) for unique_id in read)
    return [spec for spec in specs if spec.key not in streamed]


def load_manifest(settings: Settings) -> Manifest:
    """Every run loads the definitions anew, so dbt parses only when a file or a setting has changed."""
    folder = settings.home / "dbt" / f"{settings.prefix}definitions"
    folder.mkdir(parents=True, exist_ok=True)
    recorded, fingerprint = folder / "fingerprint", _fingerprint(settings)
    with FileLock(folder / "parse.lock"):
        if not recorded.exists() or recorded.read_text() != fingerprint:
            recorded.unlink(missing_ok=True)
            run_dbt_or_fail(Warehouse(settings), ["parse", "--target-path", str(folder)])
            recorded.write_text(fingerprint)
        return dict(json.loads((folder / "manifest.json").read_bytes()))


def _fingerprint(settings: Settings) -> str:
    roots = {project_dir(), installed_package()}
    files = {path for root in roots for pattern in _PROJECT_FILES for path in root.glob(pattern)}
    files |= {path for folder in model_folders() for path in folder.rglob("*")}
    variables = settings.environment() | dbt_environment(settings)
    state = (
        [
            (str(path), path.stat().st_size, path.stat().st_mtime_ns)
            for path in sorted(files)
            if path.is_file()
        ],
        sorted(item for item in variables.items() if item[0].startswith("CLICKSTREAM_")),
    )
    return sha256(repr(state).encode()).hexdigest()
