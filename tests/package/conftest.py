import pytest

from tests.warehouse.shop import action, hit, order, purchase

TIME = "2026-03-01 10:00:00"


@pytest.fixture(scope="session")
def story():
    """Each outer join of the models misses a side here: a click with no place, an order with no purchase."""
    seen = {"received_at": TIME}
    return [
        *action("a", TIME, leave_out=["geo_events"], **seen),
        *hit(1, TIME, UTMMedium="email", **seen),
        *purchase(2, "2026-03-01 10:05:00", 1, "o1", "10.00", **seen),
        *purchase(3, "2026-03-02 10:00:00", 2, "unknown", "7.00", received_at="2026-03-02 10:00:00"),
        *order("o1", TIME, "10.00", "ann", **seen),
        *order("o2", TIME, "5.00", "bob", **seen),
    ]
