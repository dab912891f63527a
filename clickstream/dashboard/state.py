"""The lines at the top of a tab: how fresh it is, why it is held, and what data it lacks."""

from collections.abc import Iterable

from clickstream.dashboard.definition import Chart, Dataset, Definition, Metric, Tab

# It reads no business mart, since a gate that is closed from the first build leaves none.
_FRESHNESS = """\
select 0 as place, if(
    count() = 0, 'The marts of this tab have not been built yet.',
    concat(
        'Figures as of the build of ',
        formatDateTime(min(built), '%F %R', {zone}), ', ', {zone}, ' time.',
        (
            select if(count() = 0 or {is_held}, '', concat(' Events reach ', toString(max(event_date)), '.'))
            from dm.day_status
        )
    )
) as State
from (
    select max(finished_at) as built from dm.pipeline_runs
    where status = 'success' and node_name in {models} group by node_name
)"""


def with_states(definition: Definition, zone: str) -> Definition:
    """The definition with a first row, and its dataset, for each tab."""
    datasets, tabs = dict(definition.datasets), []
    for tab in definition.tabs:
        title = f"State of {tab.title}"  # dashboard.css knows it by this name.
        datasets[title] = Dataset(
            sql=_sql(tab, definition, zone),
            columns={"State": "String"},
            metrics={"Place": Metric(sql="min(place)")},
        )
        chart = Chart(title=title, kind="text", dataset=title, by=["State"], metrics=["Place"])
        tabs.append(tab.model_copy(update={"rows": [[chart], *tab.rows]}))
    return Definition(datasets=datasets, tabs=tabs)


def _sql(tab: Tab, definition: Definition, zone: str) -> str:
    marts = sorted(model for model in definition.models(tab) if model.startswith("dm_"))
    closed = f"from dm.closed_gates where has({_array(tab.gates)}, gate)"
    freshness = _FRESHNESS.format(
        models=_array(marts),
        zone=_text(zone),
        is_held=f"(select count() {closed}) > 0",
    )
    held = f"select 1, concat('Held, so these figures may be old. ', message) {closed}"
    lacks = [
        f"select {place}, {_text(need.otherwise)} where not exists ({need.rows})"
        for place, need in enumerate(tab.needs, start=2)
    ]
    return "\nunion all\n".join([freshness, held, *lacks])


def _text(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def _array(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(_text, texts))}]"
