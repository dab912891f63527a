"""Visits: who came, when, by which link, and how far down the funnel they got."""

from dataclasses import dataclass

import numpy as np

from clickstream_generator import experiment
from clickstream_generator.audience import DEVICES, LINKS, PLACES
from clickstream_generator.chance import Chance, Ints
from clickstream_generator.columns import Columns
from clickstream_generator.people import cookies_and_people, is_regular
from clickstream_generator.timeline import Timeline, day_of_visit, on_sale, weekday

BOUNCED, BROWSED, FILLED_CART, BEGAN_CHECKOUT, BOUGHT = range(5)

_REACHES = {FILLED_CART: 0.115, BEGAN_CHECKOUT: 0.052, BOUGHT: 0.025}
_MAX_INTENT = 6.0
_NEWSLETTER_WEEKDAY = 1
_LINK_INTENT = np.array([link.intent for link in LINKS])
_DEVICE_INTENT = np.array([device.intent for device in DEVICES])


@dataclass(frozen=True)
class Visits(Columns):
    key: Ints
    start: Ints
    cookie: Ints
    person: Ints
    device: Ints
    place: Ints
    link: Ints
    stage: Ints


def _links(chance: Chance, keys: Ints, person: Ints) -> Ints:
    day = day_of_visit(keys)
    campaigns = {"always": True, "newsletter": weekday(day) == _NEWSLETTER_WEEKDAY, "sale": on_sale(day)}
    returning = person != keys
    edges = np.cumsum([np.take(link.weights, returning) * campaigns[link.runs] for link in LINKS], axis=0)
    chosen: Ints = (edges <= chance.uniform("link", keys) * edges[-1]).sum(axis=0)
    return chosen


def may_buy(chance: Chance, keys: Ints) -> Ints:
    """The keys less most of those that buy nothing, found without working out the visits."""
    return keys[chance.happens("funnel", keys, _REACHES[BOUGHT] * _MAX_INTENT)]


def draw_visits(chance: Chance, timeline: Timeline, keys: Ints) -> Visits:
    cookie, person = cookies_and_people(chance, timeline, keys)
    device = chance.pick("device", cookie, [device.weight for device in DEVICES])
    link = _links(chance, keys, person)

    habit = np.select([person == keys, is_regular(keys)], [0.8, 4.5], 1.2)
    intent = np.minimum(_LINK_INTENT[link] * _DEVICE_INTENT[device] * habit, _MAX_INTENT)
    reluctance = chance.uniform("funnel", keys) / intent
    stage = np.where(chance.happens("bounces", keys, 0.55 - 0.2 * _LINK_INTENT[link]), BOUNCED, BROWSED)
    for reached, share in _REACHES.items():
        is_tested = timeline.marketing and reached == BOUGHT
        stage[reluctance < share * (experiment.appeal(chance, person) if is_tested else 1)] = reached

    return Visits(
        key=keys,
        start=timeline.moment_in_block(keys, chance.uniform("start", keys)),
        cookie=cookie,
        person=person,
        device=device,
        place=chance.pick("place", person, [place.weight for place in PLACES]),
        link=link,
        stage=stage,
    )
