"""A webhook that remembers what it is sent, and Prometheus on the shipped configuration."""

import json
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import yaml

from clickstream.core.serving import answers
from tests.conftest import ROOT, free_port
from tests.runtime.support import curl, running


class Webhook(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"json://127.0.0.1:{self.server_port}/Secret-token"
        self.is_down, self._received = False, []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def take(self):
        """The [title, text] of each message since the last call."""
        taken, self._received = self._received, []
        return [(message["title"].partition(": ")[2], message["message"]) for message in taken]

    def titles(self):
        return [title for title, _ in self.take()]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if not self.server.is_down:
            self.server._received.append(message)
        self.send_response(503 if self.server.is_down else 200)
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def prometheus(folder, metrics_port):
    """Yields a function that evaluates a query. Only the target and the intervals differ from Compose's."""
    config = yaml.safe_load((ROOT / "deploy/prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "5s", "scrape_timeout": "5s", "evaluation_interval": "1s"}
    config["scrape_configs"][0]["static_configs"] = [{"targets": [f"127.0.0.1:{metrics_port}"]}]
    (folder / "prometheus.yml").write_text(yaml.dump(config))
    shutil.copy(ROOT / "deploy/prometheus/rules.yml", folder)
    port = free_port()

    def query(expression):
        reply = curl(port, path="/api/v1/query", query=expression)
        assert reply.status == 200, reply.text
        return json.loads(reply.text)["data"]["result"]

    command = ["prometheus", f"--web.listen-address=127.0.0.1:{port}", "--log.level=error"]
    command += ["--config.file=prometheus.yml", "--storage.tsdb.path=data"]
    with running(command, lambda: answers("127.0.0.1", port, "/-/ready"), cwd=folder):
        yield query
