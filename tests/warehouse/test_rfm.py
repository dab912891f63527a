"""Each threshold of the shipped seed, from both sides."""

from datetime import date, timedelta

from tests.warehouse.shop import order

TODAY = date(2026, 3, 31)
RECENCY = {7: 5, 8: 4, 14: 4, 15: 3, 30: 3, 31: 2, 90: 2, 91: 1}
FREQUENCY = {10: 5, 9: 4, 5: 4, 4: 3, 3: 3, 2: 2, 1: 1}
MONEY = {
    "50000": 5,
    "49999.99": 4,
    "20000": 4,
    "19999.99": 3,
    "5000": 3,
    "4999.99": 2,
    "1000": 2,
    "999.99": 1,
}


def test_each_threshold_from_both_sides_and_as_of_a_date(shop):
    def paid(user, days_ago=0, total="1", number=0):
        return order(f"{user}-{number}", f"{TODAY - timedelta(days_ago)} 08:00:00", total, user)

    def scores(letter):
        rows = shop.rows(
            f"select user_id, {letter}_score from {{dm}}.rfm_user_metrics where user_id like '{letter}%'"
        )
        return {user[1:]: int(score) for user, score in rows}

    shop.send(
        *(paid(f"r{days}", days_ago=days) for days in RECENCY),
        *(paid(f"f{count}", number=n) for count in FREQUENCY for n in range(count)),
        *(paid(f"m{total}", total=total) for total in MONEY),
    )
    shop.dbt("seed").green()
    shop.dbt("run", "--select", "+dds_order", "+dds_event_daily", "dm_rfm_user_metrics").green()
    for letter, expected in [("r", RECENCY), ("f", FREQUENCY), ("m", MONEY)]:
        assert scores(letter) == {str(value): score for value, score in expected.items()}

    shop.dbt("run", "--select", "dm_rfm_user_metrics", rfm_as_of=TODAY - timedelta(31)).green()
    assert (scores("r"), scores("f"), scores("m")) == ({"31": 5, "90": 2, "91": 2}, {}, {})
