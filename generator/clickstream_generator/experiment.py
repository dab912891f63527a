"""The shop's one experiment: a shorter checkout, which more people finish."""

import numpy as np

from clickstream_generator.chance import Chance, Floats, Ints

NAME = "one_page_checkout"
VARIANTS = ("control", "one_page")
LIFT = 0.25
"""How much more often a checkout of the second variant ends in an order."""


def variant_of(chance: Chance, people: Ints) -> Ints:
    return chance.below("variant", people, len(VARIANTS))


def appeal(chance: Chance, people: Ints) -> Floats:
    return np.where(variant_of(chance, people) == 0, 1 / (1 + LIFT), 1)
