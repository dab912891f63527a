"""A real Apache Kafka broker on loopback, with listeners for plain text, SASL, and SASL over TLS."""

import subprocess
from pathlib import Path

from kafka import KafkaAdminClient

from tests.conftest import free_port
from tests.runtime.support import accepts_connections, eventually, run

USER, PASSWORD = "warehouse", "k4fka's-Secret-in-no-log"


class ApacheKafka:
    def __init__(self, folder):
        self.folder = folder
        self.port, self._secure_port, self._controller_port = (free_port() for _ in range(3))
        self.address = f"127.0.0.1:{self.port}"
        self.secure_address = f"localhost:{self._secure_port}"
        self.sasl_address = f"127.0.0.1:{free_port()}"
        self.certificate = folder / "certificate.pem"
        self._process = None
        pom = Path(__file__).with_name("pom.xml")
        run("mvn", "-q", "-B", "-f", pom, "dependency:copy-dependencies", f"-DoutputDirectory={folder}/jars")
        self._make_certificate()
        self._properties = folder / "server.properties"
        self._properties.write_text("".join(f"{key}={value}\n" for key, value in self._settings().items()))
        self._java = ["java", "-Xmx512m", "-XX:TieredStopAtLevel=1", "-cp", f"{folder}/jars/*"]
        run(*self._java, "kafka.tools.StorageTool", "format", "-t", "A" * 21 + "g", "-c", self._properties)

    def start(self):
        with (self.folder / "broker.log").open("a") as log:
            self._process = subprocess.Popen(
                [*self._java, "kafka.Kafka", self._properties], stdout=log, stderr=log
            )
        eventually(lambda: self._process.poll() is not None or accepts_connections(self.port))
        assert self._process.poll() is None, (self.folder / "broker.log").read_text()
        with self.admin() as admin:
            eventually(lambda: admin.describe_cluster()["brokers"])

    def kill(self):
        self._process.kill()
        self._process.wait()

    def admin(self):
        return KafkaAdminClient(bootstrap_servers=self.address)

    def _make_certificate(self):
        key = self.folder / "key.pem"
        subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        run(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            *subject,
            "-keyout",
            key,
            "-out",
            self.certificate,
        )
        (self.folder / "keystore.pem").write_text(key.read_text() + self.certificate.read_text())

    def _settings(self):
        controller = f"127.0.0.1:{self._controller_port}"
        open_listeners = f"PLAIN://{self.address},SASL://{self.sasl_address}"
        secure = f"SECURE://127.0.0.1:{self._secure_port}"
        login = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_{USER}="{PASSWORD}";'
        return {
            "node.id": 1,
            "process.roles": "broker,controller",
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "inter.broker.listener.name": "PLAIN",
            "listeners": f"{open_listeners},{secure},CONTROLLER://{controller}",
            "advertised.listeners": f"{open_listeners},SECURE://{self.secure_address}",
            "listener.security.protocol.map": (
                "PLAIN:PLAINTEXT,SASL:SASL_PLAINTEXT,SECURE:SASL_SSL,CONTROLLER:PLAINTEXT"
            ),
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.secure.plain.sasl.jaas.config": login,
            "listener.name.sasl.plain.sasl.jaas.config": login,
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": self.folder / "keystore.pem",
            "log.dirs": self.folder / "data",
            "auto.create.topics.enable": "false",
            "offsets.topic.replication.factor": 1,
            "offsets.topic.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "transaction.state.log.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "broker.session.timeout.ms": 3000,
            "broker.heartbeat.interval.ms": 500,
        }
