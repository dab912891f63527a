"""Whose visit it is, worked out without a table of people.

A visit either is someone's first or continues an earlier visit in the same lane. Following those links
back ends at the first visit of the cookie, and then of the person; their keys identify the two. A link
spans an even number of blocks, so two visits of one person start more than a block apart and can never
run into one session.
"""

import numpy as np

from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.timeline import BLOCKS, LANES, Timeline

# Each pair is (casual visitors, regulars).
_RETURNS = (0.52, 0.96)
_CHANGES_DEVICE = (0.10, 0.03)
_DAYS_AWAY = (
    {0: 0, 0.18: 1, 0.40: 2, 0.70: 7, 0.90: 21, 1: 90},
    {0: 0, 0.25: 1, 0.70: 2, 0.97: 5, 1: 14},
)


def is_regular(keys: Ints) -> Mask:
    """Every 25th lane belongs to people who keep coming back."""
    return np.equal(keys % LANES % 25, 3)


def _previous_visits(chance: Chance, timeline: Timeline, keys: Ints) -> Ints:
    """The visit that each one continues; its own key if it is the person's first."""
    regular = is_regular(keys)
    casual_days, regular_days = (chance.amount("days away", keys, days) for days in _DAYS_AWAY)
    blocks = np.where(regular, regular_days, casual_days) * BLOCKS + 2 * (chance.below("hour", keys, 3) - 1)
    earlier = keys - np.maximum(blocks, 2) * LANES
    returns = chance.happens("returns", keys, np.take(_RETURNS, regular)) & timeline.is_tracked(earlier)
    return np.where(returns, earlier, keys)


def cookies_and_people(chance: Chance, timeline: Timeline, keys: Ints) -> tuple[Ints, Ints]:
    """For each visit, the key of its cookie's first visit and of its person's first visit."""
    cookie, person = keys.copy(), keys.copy()
    walking = np.arange(len(keys))
    while len(walking):
        here = person[walking]
        earlier = _previous_visits(chance, timeline, here)
        changed = chance.happens("changes device", here, np.take(_CHANGES_DEVICE, is_regular(here)))
        same_cookie = (cookie[walking] == here) & ~changed
        cookie[walking[same_cookie]] = earlier[same_cookie]
        person[walking] = earlier
        walking = walking[earlier != here]
    return cookie, person
