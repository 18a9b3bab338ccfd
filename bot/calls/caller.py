"""Makes a model's call: checks its arguments, runs the tool and its slow work, and words any failure."""

import logging
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bot.calls.arguments import parse_arguments
from bot.calls.definitions import ToolDefinition, tool_definitions
from bot.calls.hints import parameters_of
from bot.calls.pending_tasks import TaskStarter, wait_for_tasks
from bot.calls.results import result_json
from bot.errors import PaperbotError
from bot.papers.sanitizing import storable
from bot.store.database import cause_of, is_outage
from bot.tools.actor import Actor
from bot.tools.refusals import NotFound, NotInLibrary
from bot.tools.slow_work import Pending
from bot.tools.visibility import PaperGone

log = logging.getLogger(__name__)

_PATIENCE_SECONDS = 8
_QUOTED_CHARACTERS = 200


class CallFailed(PaperbotError):
    """Its message is for the model, and tells nothing that the actor may not see."""


class ToolCaller:
    def __init__(self, worker: TaskStarter, patience: float = _PATIENCE_SECONDS) -> None:
        """`patience` is the seconds that a call waits for slow work, before it says "pending"."""
        self._worker = worker
        self._patience = patience

    def call(self, actor: Actor, name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """The result, within the tool's output schema. Raises CallFailed, and nothing else."""
        try:
            definition = _definition_of(name)
            # Another process may have loaded papers.
            actor.backend.library.refresh()
            parameters = parameters_of(definition.tool.function)
            parsed = parse_arguments(actor, parameters, definition.input_schema, arguments)
            return self._run(actor, definition, parsed)
        except PaperbotError as error:
            raise CallFailed(storable(_explain(error))) from error
        except Exception as error:
            raise CallFailed(_log_and_apologize(name, error)) from error

    def _run(self, actor: Actor, definition: ToolDefinition, arguments: dict[str, Any]) -> dict[str, Any]:
        deadline = time.monotonic() + self._patience
        while True:
            try:
                result = definition.tool.function(actor, **arguments)
            except Pending as pending:
                outcomes = wait_for_tasks(actor, pending.tasks, self._worker, deadline)
                if outcomes is None:
                    notice = f"{pending.status} Make the same call again in a few seconds."
                    return {"status": "pending", "notice": notice}
                actor = replace(actor, finished={**actor.finished, **outcomes})
                actor.backend.library.refresh()
            else:
                return _done(actor, result)


def _definition_of(name: str) -> ToolDefinition:
    definitions = tool_definitions()
    if name not in definitions:
        raise NotFound(f"There is no tool {name[:_QUOTED_CHARACTERS]}. There are: {', '.join(definitions)}.")
    return definitions[name]


def _done(actor: Actor, result: Any) -> dict[str, Any]:
    values = {"status": "done", **result_json(result)}
    caveat = actor.backend.library.snapshot().caveat
    if caveat:
        values["notice"] = caveat
    return values


def _explain(error: PaperbotError) -> str:
    if isinstance(error, PaperGone):
        ids = ", ".join(error.ids)[:_QUOTED_CHARACTERS]
        return (
            f"No paper has the id {ids}. Use the `id` of a paper in an earlier result; "
            "lookup_paper finds it from a title, a link, an arXiv id or a DOI."
        )
    if isinstance(error, NotInLibrary) and error.near:
        nearest = "; ".join(f"“{paper.label}” (id {paper.id})" for paper in error.near)
        return f"{error} The nearest are: {nearest}."
    return str(error)


def _log_and_apologize(name: str, error: Exception) -> str:
    if is_outage(error):
        log.error("The database failed: %s", cause_of(error))
        return "The database cannot be used at the moment. Try again in a minute."
    log.error("A call of %s failed", name, exc_info=error)
    return "Something went wrong in paperbot. The cause is in its log."
