"""The pipeline on Apache Kafka, through the faults that a real broker brings."""

import itertools
import re
import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from confluent_kafka import Producer

from clickstream.core.sources import declarations
from clickstream.delivery import deliver, open_sender
from clickstream.engine.process import running_engine
from clickstream.pipeline.building import WITHOUT_UNIT_TESTS, prepare_build
from clickstream.pipeline.lag import unread
from clickstream.pipeline.metrics import WarehouseCollector
from clickstream.warehouse.connection import Warehouse, open_warehouse
from clickstream.warehouse.consumers import consumers
from clickstream.warehouse.dbt import run_dbt_or_fail
from tests.conftest import free_port, run_cli, scratch_settings
from tests.runtime.support import count, eventually, failing_inserts, hits, running, up
from tests.servers.apache_kafka import PASSWORD, USER, ApacheKafka

pytestmark = pytest.mark.kafka
_numbers = itertools.count()


@pytest.fixture(scope="module")
def kafka(tmp_path_factory):
    broker = ApacheKafka(tmp_path_factory.mktemp("kafka"))
    try:
        broker.start()
        yield broker
    finally:
        broker.kill()


@pytest.fixture
def settings(kafka, tmp_path):
    """An engine of its own, on topics of its own that do not exist yet."""
    number = next(_numbers)
    topics = {topic: f"{topic}-{number}" for topic in declarations()}
    return scratch_settings(
        tmp_path / "home", kafka_bootstrap_servers=kafka.address, topics=topics, delivery_timeout=45
    )


@pytest.fixture
def warehouse(settings):
    with open_warehouse(settings) as warehouse:
        yield warehouse


def kcat(kafka, settings, messages):
    command = ["kcat", "-P", "-b", kafka.address, "-t", settings.topic_name("hits")]
    subprocess.run(command, input="\n".join(messages), text=True, check=True)


def leaks(settings, output):
    """Where a password shows, plain or as escaped bytes: in this output, a log, an artifact or a backup."""
    files = [file for folder in ("dbt", "backups") for file in (settings.home / folder).rglob("*")]
    files.append(settings.home / "engine" / "engine.log")
    texts = {"output": output} | {file: file.read_text(errors="replace") for file in files if file.is_file()}
    secret = re.compile("Secret-in-no-log|" + r"\W+".join(f"x{byte:02x}" for byte in b"Secret"))
    return [name for name, text in texts.items() if secret.search(text)]


def distinct(warehouse):
    return count(warehouse, "hits_raw", "uniqExact(raw)")


def assert_each_counts_once(warehouse, sent):
    eventually(lambda: distinct(warehouse) == sent)
    run_dbt_or_fail(warehouse, ["build", "--select", "+dds_event_v", *WITHOUT_UNIT_TESTS])
    events = warehouse.table("dds", "event_v")
    assert warehouse.rows(f"select count(), uniqExact(event_id) from {events}") == [(sent, sent)]


def test_a_generated_day_passes_its_check_over_sasl_and_tls_and_no_secret_leaks(kafka, settings, tmp_path):
    secure = settings.replace(
        password="cl1ckhouse-Secret-in-no-log",
        kafka_bootstrap_servers=kafka.secure_address,
        kafka_security_protocol="SASL_SSL",
        kafka_sasl_username=USER,
        kafka_sasl_password=PASSWORD,
        kafka_ssl_ca_location=str(kafka.certificate),
    )
    with open_warehouse(secure) as warehouse:
        commands = (
            ["generate", "--day", 0, "--events-per-day", 2000],
            ["build", *WITHOUT_UNIT_TESTS],
            ["check"],
            ["status"],
            ["backup"],
        )
        results = [run_cli(secure, *command) for command in commands]
        assert [result.returncode for result in results] == [0] * 5, [result.output for result in results]
        run_dbt_or_fail(warehouse, ["docs", "generate", "--static"])
        definitions = warehouse.rows("select create_table_query from system.tables where database = 'stg'")
        refused = run_cli(secure.replace(kafka_sasl_password="wrong"), "generate", "--day", 1)
    assert (refused.returncode, kafka.secure_address in refused.stderr) == (1, True)

    assert list(secure.home.rglob("static_index.html"))
    assert leaks(secure, str(definitions) + "".join(result.output for result in results)) == []


def test_credentials_go_into_the_tables_when_the_server_has_none(kafka, settings):
    """As on ClickHouse Cloud. The engine is stripped of its broker's macro, as a user's server would be."""
    secure = settings.replace(
        kafka_bootstrap_servers=kafka.sasl_address,
        kafka_security_protocol="SASL_PLAINTEXT",
        kafka_sasl_username=USER,
        kafka_sasl_password=PASSWORD,
    )
    bare = (
        "from clickstream.engine import config, server\n"
        "from clickstream.core.settings import Settings\n"
        "whole = config._server\n"
        "config._server = lambda *given: whole(*given) | {'macros': {}, 'kafka': {}}\n"
        "server.serve(Settings(), on_demand=False)"
    )
    with running([sys.executable, "-c", bare], lambda: running_engine(settings), env=settings.environment()):
        server = Warehouse(secure.replace(host="127.0.0.1"))
        result = run_cli(
            server.settings, "build", "--select", "tag:landing", "--debug", "--log-level-file", "debug"
        )
        assert result.returncode == 0, result.output
        deliver(server, "hits", hits(range(10)), via="kafka", load_id="")
        definition = str(server.rows("show create table stg.hits_kafka"))
        assert run_cli(server.settings, "backup").returncode == 0
    assert "kafka_sasl_password = '*****'" in result.output
    assert leaks(secure, result.output + definition) == []


def test_a_restored_copy_gets_the_messages_since_its_backup_and_takes_none_from_the_original(
    warehouse, tmp_path
):
    done = threading.Event()

    def produce():
        with open_sender(warehouse, "kafka") as sender:
            sent = 0
            while not done.wait(0.05):
                sender.send("hits", hits(range(sent, sent := sent + 20)), load_id="")
        return sent

    with ThreadPoolExecutor() as pool:
        warehouse.ensure_staging()
        producer = pool.submit(produce)
        try:
            eventually(lambda: producer.done() or distinct(warehouse))
            saved = run_cli(warehouse.settings, "backup", "live.tar")
        finally:
            done.set()
    assert saved.returncode == 0, saved.output
    sent = producer.result()
    deliver(warehouse, "hits", hits(range(sent, sent + 100)), via="kafka", load_id="")

    shutil.copytree(warehouse.settings.home / "backups", tmp_path / "copy" / "backups")
    with open_warehouse(warehouse.settings.replace(home=tmp_path / "copy", port=free_port())) as copy:
        restored = run_cli(copy.settings, "restore", "live.tar")
        assert restored.returncode == 0, restored.output
        deliver(warehouse, "hits", hits(range(sent + 100, sent + 200)), via="kafka", load_id="")
        assert distinct(warehouse) == sent + 200
        eventually(lambda: distinct(copy) == sent + 200)
        assert count(copy, "hits_raw") > sent + 200
        assert_each_counts_once(copy, sent + 200)


def test_the_broker_dies_and_returns_mid_send(kafka, warehouse):
    with open_sender(warehouse, "kafka") as sender, ThreadPoolExecutor() as pool:
        for chunk in range(20):
            sender.send("hits", hits(range(chunk * 2000, (chunk + 1) * 2000)), load_id="")
            if chunk == 10:
                kafka.kill()
                restart = pool.submit(kafka.start)
        restart.result()
    assert distinct(warehouse) == 40_000  # Already when the sender returns.
    assert_each_counts_once(warehouse, 40_000)


def test_the_engine_is_killed_mid_stream(kafka, settings):
    def stream(process):
        """Send until the engine is dead and once more, and return the number of the next hit."""
        for first in range(1, 2_000_000, 2000):
            was_dead = process.poll() is not None
            kcat(kafka, settings, hits(range(first, first + 2000)))
            if was_dead:
                break
        return first + 2000

    with up(settings) as process, open_warehouse(settings) as warehouse, ThreadPoolExecutor() as pool:
        deliver(warehouse, "hits", hits([0]), via="kafka", load_id="")
        sending = pool.submit(stream, process)
        seen = eventually(lambda: distinct(warehouse) - 1)
        process.send_signal(signal.SIGKILL)
        sent = sending.result()
    assert seen + 1 < sent
    with open_warehouse(settings) as warehouse:
        assert_each_counts_once(warehouse, sent)


def test_raw_inserts_fail_for_a_while(kafka, warehouse):
    deliver(warehouse, "hits", hits([0]), via="kafka", load_id="")
    with failing_inserts(warehouse, "hits_raw"):
        kcat(kafka, warehouse.settings, hits(range(1, 500)))
        eventually(lambda: any("planted" in (consumer.error or "") for consumer in consumers(warehouse)))
        assert unread(warehouse)["hits"] == 499
        assert "planted" in run_cli(warehouse.settings, "status").stdout
    assert_each_counts_once(warehouse, 500)
    assert unread(warehouse)["hits"] == 0


def test_a_topic_is_deleted_and_recreated(kafka, warehouse):
    name = warehouse.settings.topic_name("hits")
    deliver(warehouse, "hits", hits(range(100)), via="kafka", load_id="")
    with kafka.admin() as admin:
        admin.delete_topics([name])
        eventually(lambda: name not in admin.list_topics())
        # More than before each time, so that the consumer's old offset exists in the new topic too.
        deliver(warehouse, "hits", hits(range(100, 1000)), via="kafka", load_id="")
        assert distinct(warehouse) == 1000

        admin.delete_topics([name])
        eventually(lambda: name not in admin.list_topics())
        admin.create_topics({name: {"num_partitions": 1}}, wait_for_metadata=True)
    kcat(kafka, warehouse.settings, hits(range(1000, 3000)))
    assert prepare_build(warehouse) == [
        f"The topic {name} was recreated, so it is being read from its start."
    ]
    assert_each_counts_once(warehouse, 3000)
    assert prepare_build(warehouse) == []


def test_two_warehouses_each_get_every_message_of_a_foreign_client(kafka, warehouse):
    laptop = Warehouse(warehouse.settings.replace(prefix="laptop_"), warehouse.engine)
    deliver(warehouse, "hits", hits([0]), via="kafka", load_id="")
    laptop.ensure_staging()
    kcat(kafka, warehouse.settings, [*hits(range(1, 50)), "not JSON", *hits(range(50, 100))])
    eventually(lambda: count(warehouse, "hits_raw") == count(laptop, "hits_raw") == 101)

    # An empty warehouse that would generate into these topics is stopped by what they hold.
    refused = run_cli(warehouse.settings.replace(prefix="empty_"), "generate", "--day", 0)
    assert refused.returncode == 1
    assert f"The topic {warehouse.settings.topic_name('hits')} holds real data" in refused.stderr


def test_generate_names_a_broker_that_is_down(tmp_path):
    address = f"127.0.0.1:{free_port()}"
    result = run_cli(scratch_settings(tmp_path, kafka_bootstrap_servers=address), "generate", "--day", 0)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert f"Kafka broker at {address}" in result.stderr


def test_the_markers_and_aborted_messages_of_transactions_are_no_lag(kafka, warehouse):
    def lag():
        gauges = {gauge.name: gauge.samples for gauge in WarehouseCollector(warehouse).collect()}
        return sum(sample.value for sample in gauges["clickstream_unread_messages"])

    deliver(warehouse, "hits", hits([0]), via="kafka", load_id="")
    producer = Producer({"bootstrap.servers": kafka.address, "transactional.id": "shop"})
    producer.init_transactions(60)
    with failing_inserts(warehouse, "hits_raw"):
        for numbers, end in [
            ([1, 2], producer.commit_transaction),
            (range(3, 300), producer.abort_transaction),
        ]:
            producer.begin_transaction()
            for message in hits(numbers):
                producer.produce(warehouse.settings.topic_name("hits"), message, partition=0)
            producer.flush(60)
            end(60)
        eventually(lambda: lag() == 2)
    eventually(lambda: distinct(warehouse) == 3 and lag() == 0)
