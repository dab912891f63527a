"""One world, told by each tracker that sends an event as one message, from STG to the contract."""

from collections.abc import Iterator
from functools import partial

from benchmarks.rig import Result, Rig, Size, medians, open_rig
from clickstream.core.settings import Settings
from clickstream.delivery import INVENTED_LOAD, Via, open_sender
from clickstream_generator.profile import Profile
from clickstream_generator.world import World

ODS_MODELS = {
    "metrica": "ods_hit",
    "snowplow": "ods_snowplow_event",
    "segment": "ods_segment_event",
    "ga4": "ods_ga4_event",
}
DAYS = 3


def measure_sources(settings: Settings, size: Size) -> Iterator[Result]:
    with open_rig(settings) as rig:
        rig.warehouse.ensure_staging()
        rig.run("dbt", "build", "--select", "+dds_source_event_v", "--resource-type", "model", "seed")
        events = _send(rig, size)
        times = medians(size.refreshes, *(partial(_to_the_contract, rig, source) for source in ODS_MODELS))
        for source, took in zip(ODS_MODELS, times, strict=True):
            share = times[0] / took
            found = f"{events / took:,.0f} events/s, {share:.2f}× `metrica`"
            target, met = ("", None) if source == "metrica" else ("≥ 0.5× `metrica`", share >= 0.5)
            yield Result(f"STG to the contract, with dbt's start: `{source}`", target, found, met)


def _send(rig: Rig, size: Size) -> int:
    """Every tracker's messages, past the manifest, which knows of one world only. Counts one tracker's events."""
    with open_sender(rig.warehouse, Via.direct) as sender:
        for source in ODS_MODELS:
            world = World(Profile(events_per_day=size.events_per_day, source=source))  # type: ignore[arg-type]
            events = 0
            for day in map(world.day, range(DAYS)):
                events += day.events
                for topic, messages in day.batches():
                    sender.send(topic, messages, load_id=f"{INVENTED_LOAD}{day.number}")
        sender.flush()
    return events


def _to_the_contract(rig: Rig, source: str) -> float:
    typing = rig.time("dbt", "run", "--full-refresh", "--select", ODS_MODELS[source])
    read = f"select * from {{dds}}.source_event_v where source = '{source}' format Null"
    return typing + rig.with_merges(partial(rig.execute, read))
