"""Seeds are dropped and made again by every build, on several threads at once."""

import threading
import time

from dbt.adapters.base import BaseAdapter
from dbt.adapters.clickhouse.cache import ClickHouseRelationsCache


def test_every_thread_knows_that_its_seed_exists(shop, monkeypatch):
    """With `populate_cache: false`, dbt takes a list that another thread is still filling for the whole."""
    add, list_relations = ClickHouseRelationsCache.add, BaseAdapter.list_relations
    first, filling = threading.Lock(), threading.Event()

    def add_slowly(cache, relation):
        add(cache, relation)
        if not filling.is_set():
            filling.set()
            time.sleep(1)

    def list_behind_the_first(*arguments, **options):
        if not first.acquire(blocking=False):
            assert filling.wait(20)
        return list_relations(*arguments, **options)

    shop.dbt("seed").green()
    monkeypatch.setattr(ClickHouseRelationsCache, "add", add_slowly)
    monkeypatch.setattr(BaseAdapter, "list_relations", list_behind_the_first)
    shop.dbt("seed", "--threads", "4").green()
