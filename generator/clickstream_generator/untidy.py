"""What an untidy world adds. None of it changes who visits or what they do, only how that looks."""

from dataclasses import replace

import numpy as np

from clickstream_generator.audience import AUTO_TAGGED, BOTS, DEVICES, DIRECT
from clickstream_generator.chance import Chance, Ints, Mask
from clickstream_generator.timeline import LANES
from clickstream_generator.visits import BROWSED, Visits

BOT_VISITS = 0.06
"""For each visit by a person."""
AUTO_TAGGED_ADS = 0.4
PAYMENT_RETURNS = 0.3
PARTIAL_REFUNDS = 0.08
PLACEHOLDER_GUESTS = 0.6

_BOT_LANE = LANES // 2
"""No person's lane comes near it, so a bot has a new cookie each time and places no order."""


def is_bot(visit_keys: Ints) -> Mask:
    return visit_keys % LANES >= _BOT_LANE


def bot_visits(chance: Chance, visit_keys: Ints) -> Ints:
    return visit_keys[chance.happens("draws a bot", visit_keys, BOT_VISITS)] + _BOT_LANE


def disguised(chance: Chance, visits: Visits) -> Visits:
    """Bots get their own agents and only browse. Some search ads lose their tags and keep a click id."""
    bot = is_bot(visits.key)
    auto_tagged = chance.happens("auto-tagged", visits.key, AUTO_TAGGED_ADS)
    return replace(
        visits,
        device=np.where(bot, len(DEVICES) - 1 - chance.below("bot", visits.key, len(BOTS)), visits.device),
        link=np.select([bot, auto_tagged], [DIRECT, np.take(AUTO_TAGGED, visits.link)], visits.link),
        stage=np.where(bot, np.minimum(visits.stage, BROWSED), visits.stage),
    )
