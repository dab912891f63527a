"""The dbt project as Dagster sees it: its manifest, and the asset that each node becomes."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import dagster as dg
from dagster_dbt import DagsterDbtTranslator, DbtProject
from filelock import FileLock

from clickstream.core.project import project_dir
from clickstream.core.settings import Settings
from clickstream.core.sources import raw_table
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import dbt_environment, run_dbt_or_fail

Manifest = dict[str, Any]

_PROJECT_FILES = (
    "*.yml",
    *(f"{name}/**/*" for name in ("models", "macros", "seeds", "snapshots", "tests/dbt")),
)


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
        node = dbt_resource_props
        if node["resource_type"] == "source" and node["source_name"] == "kafka":
            return topic_key(node["name"])
        return dg.AssetKey(
            [node["schema"].removeprefix(self._prefix), node.get("alias") or node["identifier"]]
        )

    def get_asset_spec(
        self, manifest: Mapping[str, Any], unique_id: str, project: DbtProject | None
    ) -> dg.AssetSpec:
        spec = super().get_asset_spec(manifest, unique_id, project)
        return spec.replace_attributes(group_name=spec.key.path[0])


def outside_sources(manifest: Manifest, prefix: str) -> list[dg.AssetSpec]:
    """Tables that models read and no model writes, placed in their layers."""
    translator = Translator(prefix)
    return [
        translator.get_asset_spec(manifest, unique_id, None)
        for unique_id, source in manifest["sources"].items()
        if source["source_name"] != "kafka" and manifest["child_map"][unique_id]
    ]


def load_manifest(settings: Settings) -> Manifest:
    """Every run loads the definitions anew, so dbt parses only when a file or a setting has changed."""
    folder = settings.home / "dbt" / f"{settings.prefix}definitions"
    folder.mkdir(parents=True, exist_ok=True)
    stamp, fingerprint = folder / "fingerprint", _fingerprint(settings)
    with FileLock(folder / "parse.lock"):
        if not stamp.exists() or stamp.read_text() != fingerprint:
            stamp.unlink(missing_ok=True)
            run_dbt_or_fail(Warehouse(settings), ["parse", "--target-path", str(folder)])
            stamp.write_text(fingerprint)
        return _without_twin_sources(json.loads((folder / "manifest.json").read_bytes()))


def _fingerprint(settings: Settings) -> str:
    files: list[Path] = sorted(path for pattern in _PROJECT_FILES for path in project_dir().glob(pattern))
    variables = settings.environment() | dbt_environment(settings)
    state = (
        [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files if path.is_file()],
        sorted(item for item in variables.items() if item[0].startswith("CLICKSTREAM_")),
    )
    return sha256(repr(state).encode()).hexdigest()


def owners(manifest: Manifest) -> dict[str, str]:
    """Source -> the model that writes its table, which the source names in `meta.dagster.asset_key`.

    A STG table is a model, to be created, and a source, to have freshness. An ODS model writes a second
    table, which others read as a source.
    """
    models = {
        node["name"]: key for key, node in manifest["nodes"].items() if node["resource_type"] == "model"
    }
    return {
        unique_id: models[name]
        for unique_id, source in manifest["sources"].items()
        if (name := source["config"].get("meta", {}).get("dagster", {}).get("asset_key", [""])[-1]) in models
    }


def _without_twin_sources(manifest: Manifest) -> Manifest:
    """Let whatever reads such a source depend on its model, so that the graph shows each once."""
    twins = owners(manifest)
    for unique_id, node in manifest["nodes"].items():
        if parents := node["depends_on"].get("nodes"):
            merged = list(dict.fromkeys(twins.get(parent, parent) for parent in parents))
            node["depends_on"]["nodes"] = manifest["parent_map"][unique_id] = merged
    for source, model in twins.items():
        manifest["child_map"][model] = sorted({*manifest["child_map"][model], *manifest["child_map"][source]})
        manifest["child_map"][source] = []
    return manifest
