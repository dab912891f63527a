"""Every dbt model, seed and snapshot as an asset, and every dbt test as a check."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from subprocess import Popen, TimeoutExpired
from typing import Any

import dagster as dg
from dagster_dbt import DbtCliResource, dbt_assets
from packaging.version import Version
from pydantic import Field

from clickstream.core.project import project_dir
from clickstream.core.settings import Settings
from clickstream.pipeline.alerts import report_build
from clickstream.pipeline.alerts.runs import Run
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, prepare_build
from clickstream.pipeline.gates import closed_gates
from clickstream.warehouse.connection import Warehouse
from clickstream.warehouse.dbt import dbt_variables, plain, profiles_dir
from clickstream_dagster.failures import attempt, final
from clickstream_dagster.metadata import Describer
from clickstream_dagster.project import Manifest, Translator
from clickstream_dagster.wording import for_dagster

KEPT_TARGETS = 10
#: How long an interrupted dbt may take to stop by itself. A killed build needs no clean-up.
_GRACE_SECONDS = 2


class BuildConfig(dg.Config):
    full_refresh: bool = Field(False, description="Rebuild the models from STG, and test all of history.")


@dg.resource
def run_end() -> Iterator[ExitStack]:
    """What to do when the run ends. A step that is terminated between two events is never resumed."""
    with ExitStack() as callbacks:
        yield callbacks


class _Dbt(DbtCliResource):
    @cached_property
    def _cli_version(self) -> Version:
        # The library would run `dbt --version`, which takes seconds and asks the internet for a newer one.
        return Version(version("dbt-core"))


def new_target(settings: Settings, name: str) -> Path:
    """A folder for one run's dbt artifacts and log. All but the newest few are deleted."""
    runs = settings.home / "dbt" / "runs"
    (runs / name).mkdir(parents=True, exist_ok=True)
    for old in sorted(runs.iterdir(), key=lambda path: path.stat().st_mtime_ns)[:-KEPT_TARGETS]:
        shutil.rmtree(old, ignore_errors=True)
    return runs / name


def build(
    context: dg.OpExecutionContext | dg.AssetExecutionContext,
    settings: Settings,
    run_end: ExitStack,
    manifest: Manifest,
    full_refresh: bool = False,
) -> Iterator[Any]:
    """Run `dbt build` as the only writer, and yield an event for each node as it ends."""
    with attempt(settings) as warehouse, warehouse.writing():
        for note in prepare_build(warehouse):
            context.log.warning(note)
        target, translator = new_target(settings, context.run.run_id), Translator(settings.prefix)
        project, profiles = str(project_dir()), str(profiles_dir())
        with dbt_variables(warehouse.settings):
            dbt = _Dbt(project_dir=project, profiles_dir=profiles, dbt_executable=_dbt_executable())
            invocation = dbt.cli(
                ["build", *WITHOUT_UNIT_TESTS, *(["--full-refresh"] if full_refresh else [])],
                context=context,
                manifest=manifest,
                dagster_dbt_translator=translator,
                target_path=target,
                raise_on_error=False,
            )
        run_end.callback(_kill, invocation.process)
        invocation.termination_timeout_seconds = _GRACE_SECONDS
        try:
            describe = Describer(warehouse, manifest, target)
            yield from (explained(warehouse, describe(event)) for event in invocation.stream())
            error = invocation.get_error()
        except TimeoutExpired:  # The library passed an interrupt on to dbt, and tired of waiting.
            raise KeyboardInterrupt from None
        finally:
            _kill(invocation.process)

        results = []
        if (target / "run_results.json").exists():
            artifact = invocation.get_artifact("run_results.json")
            report_build(warehouse, Run.of_artifacts(artifact, manifest))
            results = artifact["results"]
        if error:
            failed = [result["unique_id"].split(".")[2] for result in results if result["status"] == "fail"]
            held = [text for result in results if " gate is closed: " in (text := result["message"] or "")]
            if failed:
                why = f"dbt tests failed: {', '.join(failed)}. What lies below them was not built."
                raise final(" ".join([why, *closed_gates(warehouse)]))
            if held:
                raise final(plain(held[0]))
            raise error


def _kill(process: "Popen[bytes]") -> None:
    process.kill()
    process.wait()


def explained(warehouse: Warehouse, event: Any) -> Any:
    """A gate's failed check says what the gate says."""
    is_check = isinstance(event, dg.AssetCheckResult | dg.AssetCheckEvaluation)
    if not is_check or event.passed or not (name := event.asset_key.path[-1]).endswith("_gate_v"):
        return event
    return type(event)(
        asset_key=event.asset_key,
        check_name=event.check_name,
        passed=False,
        severity=event.severity,
        metadata=event.metadata,
        description=for_dagster(" ".join(closed_gates(warehouse, name.removesuffix("_gate_v")))) or None,
    )


def _dbt_executable() -> str:
    """The dbt of this environment, which need not be activated."""
    return shutil.which("dbt", path=Path(sys.executable).parent) or "dbt"


def model_assets(manifest: Manifest, prefix: str) -> dg.AssetsDefinition:
    @dbt_assets(manifest=manifest, dagster_dbt_translator=Translator(prefix))
    def dbt_build(
        context: dg.AssetExecutionContext,
        config: BuildConfig,
        settings: dg.ResourceParam[Settings],
        run_end: dg.ResourceParam[ExitStack],
    ) -> Iterator[Any]:
        yield from build(context, settings, run_end, manifest, config.full_refresh)

    return dbt_build
