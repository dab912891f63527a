"""The two ends of what merges can do to a warehouse: nothing at all, and everything at once."""

from tests.conftest import scratch_settings
from tests.warehouse.shop import Shop

_NO_MERGES = "<max_bytes_to_merge_at_max_space_in_pool>0</max_bytes_to_merge_at_max_space_in_pool>"


def settings_without_merges(home, **changes):
    """An engine that merges only on OPTIMIZE. SYSTEM STOP MERGES would miss the tables that a build makes."""
    folder = home / "engine" / "config.d"
    folder.mkdir(parents=True)
    (folder / "merges.xml").write_text(f"<clickhouse><merge_tree>{_NO_MERGES}</merge_tree></clickhouse>")
    return scratch_settings(home, **changes)


class MergedShop(Shop):
    """Runs OPTIMIZE FINAL after every dbt run, even a failed one, so the next run and the test read merged parts."""

    def dbt(self, *arguments, **variables):
        outcome = super().dbt(*arguments, **variables)
        self.merge()
        return outcome
