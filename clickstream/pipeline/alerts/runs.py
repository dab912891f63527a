"""How a run ended, whether dbt ran in this process or left its artifacts, and which failures to report."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from clickstream.pipeline.alerts.state import Finding
from clickstream.pipeline.alerts.wording import error_code

if TYPE_CHECKING:
    from dbt.cli.main import dbtRunnerResult

#: The step that stands for a build which never reached dbt's nodes.
WHOLE_RUN = "build"
_STEP, _GATE_TEST = "step ", "gate_is_open"
_FAILED = ("error", "fail", "runtime error")


class Node(NamedTuple):
    name: str
    status: str
    message: str
    generic_test: str | None

    @property
    def met_a_gate(self) -> bool:
        return (self.generic_test, self.status) == (_GATE_TEST, "fail") or " gate is closed: " in self.message


class Run(NamedTuple):
    nodes: list[Node]
    arguments: Mapping[str, Any]
    error: BaseException | None = None

    @classmethod
    def of_outcome(cls, outcome: "dbtRunnerResult") -> "Run":
        nodes = [
            Node(
                result.node.name,
                str(result.status),
                result.message or "",
                getattr(getattr(result.node, "test_metadata", None), "name", None),
            )
            for result in getattr(outcome.result, "results", [])
        ]
        return cls(nodes, getattr(outcome.result, "args", {}), outcome.exception)

    @classmethod
    def of_artifacts(cls, run_results: Mapping[str, Any], manifest: Mapping[str, Any]) -> "Run":
        nodes = [
            Node(
                (node := manifest["nodes"].get(result["unique_id"], {})).get("name", result["unique_id"]),
                result["status"],
                result["message"] or "",
                node.get("test_metadata", {}).get("name"),
            )
            for result in run_results["results"]
        ]
        return cls(nodes, run_results["args"])

    @property
    def is_whole(self) -> bool:
        chosen = {*self.arguments.get("select", ()), *self.arguments.get("exclude", ())} - {"fqn:*"}
        narrowed = chosen or self.arguments.get("selector") or self.arguments.get("resource_types")
        return not narrowed and all(node.status != "skipped" for node in self.nodes)


def failed_nodes(run: Run, a_gate_is_closed: bool) -> Finding:
    """A closed gate has an alert of its own. A node recovers by running, or by leaving the project."""
    if run.error:
        return failed_step(WHOLE_RUN, run.error)
    problems = {
        node.name: f"{node.name} failed{error_code(node.message)}, and what lies below it was not built."
        for node in run.nodes
        if node.status in _FAILED and not (a_gate_is_closed and node.met_a_gate)
    }
    ran = {_STEP + WHOLE_RUN, *(node.name for node in run.nodes if node.status != "skipped")}
    return Finding("run", problems, lambda name: name in ran or (run.is_whole and not name.startswith(_STEP)))


def failed_step(step: str, error: BaseException | None) -> Finding:
    subject, text = _STEP + step, str(error)
    why = ", as ClickHouse cannot be used" if text.startswith("Cannot use ClickHouse") else ""
    problems = {subject: f"The {subject} failed{why}{error_code(text)}."} if error else {}
    return Finding("run", problems, lambda name: name == subject)
