"""Reads and checks the dashboard's YAML."""

import re
from pathlib import Path
from typing import Any, Literal, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from clickstream.core.errors import ClickstreamError
from clickstream.core.project import package_dir, project_dir

_Shape = TypeVar("_Shape")
#: A relation in a dataset's SQL, written without the prefix.
RELATION = re.compile(r"\b(dds|dm)\.(\w+)")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Metric(_Strict):
    sql: str
    format: str = ",d"


class Dataset(_Strict):
    sql: str
    columns: dict[str, str]
    metrics: dict[str, Metric]

    @property
    def relations(self) -> set[tuple[str, str]]:
        return set(RELATION.findall(self.sql))


class Chart(_Strict):
    title: str
    kind: Literal[
        "number", "area", "lines", "daily_bars", "bars", "ranking", "heatmap", "table", "log", "text"
    ]
    dataset: str
    metrics: list[str] = Field(min_length=1)
    by: list[str] = []
    note: str = ""
    limit: int = Field(default=50_000, ge=1)
    width: int | None = Field(default=None, ge=1, le=12)


class Need(_Strict):
    """A SELECT that finds rows when a tab has its data, and what the tab says when it finds none."""

    rows: str
    otherwise: str


class Tab(_Strict):
    title: str
    gates: list[Literal["events", "money"]] = ["events", "money"]
    needs: list[Need] = []
    rows: list[list[Chart]]

    @property
    def charts(self) -> list[Chart]:
        return [chart for row in self.rows for chart in row]


class Definition(_Strict):
    datasets: dict[str, Dataset]
    tabs: list[Tab]

    def models(self, tab: Tab) -> set[str]:
        """The dbt models that a tab's charts read."""
        return {"_".join(each) for chart in tab.charts for each in self.datasets[chart.dataset].relations}


def read_definition(folder: Path | None = None) -> Definition:
    """By default the current project's dashboard/, or the one that ships if the project has none."""
    if folder is None:
        own = project_dir() / "dashboard"
        folder = own if own.is_dir() else package_dir() / "dashboard"
    datasets = _read(folder / "datasets.yml", dict[str, Dataset])
    tabs = {path: _read(path, Tab) for path in sorted((folder / "tabs").glob("*.yml"))}
    titles: set[str] = set()
    for path, tab in tabs.items():
        for chart in tab.charts:
            fault = "has the title of another chart" if chart.title in titles else _fault(chart, datasets)
            if fault:
                raise ClickstreamError(f"{path}: the chart {chart.title!r} {fault}.")
            titles.add(chart.title)
    return Definition(datasets=datasets, tabs=list(tabs.values()))


def _fault(chart: Chart, datasets: dict[str, Dataset]) -> str | None:
    if not (dataset := datasets.get(chart.dataset)):
        return f"names the dataset {chart.dataset!r}, which is not in datasets.yml"
    if unknown := (set(chart.metrics) - set(dataset.metrics)) | (set(chart.by) - set(dataset.columns)):
        return f"names {min(unknown)!r}, which the dataset {chart.dataset!r} does not have"
    if len(chart.by) < (needed := {"number": 0, "heatmap": 2}.get(chart.kind, 1)):
        return f"needs {needed} of the dataset's columns in `by`"
    return None


def _read(path: Path, shape: type[_Shape]) -> _Shape:
    try:
        content: Any = yaml.safe_load(path.read_text(encoding="utf-8"))
        return TypeAdapter(shape).validate_python(content)
    except yaml.YAMLError as error:
        raise ClickstreamError(f"{path} is not valid YAML: {error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise ClickstreamError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
