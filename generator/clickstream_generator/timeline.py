"""Model time: the days, how busy each is, and the keys of their visits.

Times are microseconds since the epoch. A day is cut into twelve blocks, and the visits that start in a
block are numbered by lane. (block, lane) is a visit's key, from which all else about it is drawn.
"""

from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import numpy as np

from clickstream_generator.chance import Chance, Floats, Ints, Mask
from clickstream_generator.columns import spread
from clickstream_generator.profile import FIRST_DATE, MAX_DAYS, Profile

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR

BLOCKS = 12
LANES = 2**22
EVENTS_PER_VISIT = 5.3
PRODUCT_VIEWS_PER_VISIT = 2.2

SOFT_LAUNCH = -1
"""The shop opened quietly a day before its trackers did: that day has orders and no events."""

_HOURLY = (30, 17, 10, 7, 7, 11, 22, 40, 58, 72, 82, 88, 94, 95, 89, 85, 85, 90, 100, 112, 120, 114, 88, 54)
_WEEKLY = (1.06, 1.07, 1.02, 0.99, 0.94, 0.90, 1.02)
_SHARE_BY_HOUR = np.cumsum((0, *_HOURLY)) / sum(_HOURLY)
_SHARE_BY_BLOCK = _SHARE_BY_HOUR[:: 24 // BLOCKS]
_EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)


def date_of(day: int) -> date:
    return FIRST_DATE + timedelta(days=day)


def to_datetime(moment: int) -> datetime:
    return _EPOCH + timedelta(microseconds=moment)


def to_moment(when: datetime) -> int:
    return (when - _EPOCH) // timedelta(microseconds=1)


def day_of_visit(keys: Ints) -> Ints:
    return keys // (LANES * BLOCKS) + SOFT_LAUNCH


def weekday(days: Ints) -> Ints:
    return (days + FIRST_DATE.weekday()) % 7


def on_sale(days: Ints) -> Mask:
    """A sale runs from Friday to Sunday every fourth week, first on 6 March."""
    return (days - 5) % 28 < 3


class Timeline:
    def __init__(self, profile: Profile, chance: Chance) -> None:
        self.marketing = profile.marketing
        self.zone = zone = ZoneInfo(profile.timezone)
        days = np.arange(SOFT_LAUNCH, MAX_DAYS + 2)
        self._midnights = np.array(
            [to_moment(datetime.combine(date_of(day), time(), zone)) for day in days.tolist()]
        )
        busy = np.take(_WEEKLY, weekday(days)) * (0.97 + 0.06 * chance.uniform("weather", days))
        busy *= np.where(on_sale(days), 1.3, 1) * np.where(days == SOFT_LAUNCH, 0.1, 1)
        events_per_visit = EVENTS_PER_VISIT + PRODUCT_VIEWS_PER_VISIT * profile.marketing
        visits = np.outer(busy * profile.events_per_day / events_per_visit, np.diff(_SHARE_BY_BLOCK))
        self._lanes = np.ceil(visits).astype(np.int64).ravel()

    def midnights(self, days: Ints) -> Ints:
        return self._midnights[days - SOFT_LAUNCH]

    def midnight(self, day: int) -> int:
        return int(self._midnights[day - SOFT_LAUNCH])

    def day_at(self, moments: Ints) -> Ints:
        return np.searchsorted(self._midnights, moments, side="right") - 1 + SOFT_LAUNCH

    def visits_of(self, day: int) -> Ints:
        first = (day - SOFT_LAUNCH) * BLOCKS
        block, lane = spread(self._lanes[first : first + BLOCKS])
        return (first + block) * LANES + lane

    def is_tracked(self, keys: Ints) -> Mask:
        """Whether these keys, which may be any numbers, are visits made since day 0."""
        lanes = self._lanes[np.maximum(keys // LANES, 0)]
        return (day_of_visit(keys) >= 0) & (keys % LANES < lanes)

    def moment_in_block(self, keys: Ints, position: Floats) -> Ints:
        """A time in each visit's block. Uniform positions give times that follow the daily rhythm."""
        day, block = day_of_visit(keys), keys // LANES % BLOCKS
        share = _SHARE_BY_BLOCK[block] + position * np.diff(_SHARE_BY_BLOCK)[block]
        hours = np.interp(share, _SHARE_BY_HOUR, np.arange(25))
        start = self.midnights(day)
        # A day on which the clocks change is 23 or 25 hours long.
        return start + (hours / 24 * (self.midnights(day + 1) - start) / 1000).astype(np.int64) * 1000
