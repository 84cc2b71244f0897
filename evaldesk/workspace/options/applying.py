"""A source and options, as the command line or Python gives them, to a workspace."""

from collections.abc import Mapping
from typing import Any

from evaldesk.core.data.confusion import Confusion
from evaldesk.core.data.labels import find_class
from evaldesk.core.data.simulation import Simulation
from evaldesk.core.metrics.rates import Facts, cells_from
from evaldesk.errors import InputError, one_of
from evaldesk.load.source import FileSource, Reading
from evaldesk.messages import msg
from evaldesk.workspace.edits.band import refuse_wrong_side
from evaldesk.workspace.evaluation import prepared
from evaldesk.workspace.examples import EXAMPLES, FIRST
from evaldesk.workspace.options.catalog import OPTIONS
from evaldesk.workspace.options.labels import with_lines_settled
from evaldesk.workspace.options.models import are_files, further_files
from evaldesk.workspace.options.option import Request, flag_of, given_among, parsed, value_at
from evaldesk.workspace.options.python_values import amounts_among, columns_as_source, labelled_matrix, source_for
from evaldesk.workspace.options.renaming import refuse_unknown_names
from evaldesk.workspace.saving import workspace_file
from evaldesk.workspace.state import Workspace
from evaldesk.workspace.store import SIMULATED_READING, Store
from evaldesk.workspace.typed_counts import table_of

NOTHING_TO_JUDGE = msg("Give a file to judge, or --counts, or --example.")

_ROLES = ("truth", "score", "predicted", "class_scores", "confidence", "count", "weight", "cluster")
_SAY_HOW_TO_READ = (*_ROLES, "labels", "join", "sheet")


def workspace_for(source: Any, options: Mapping[str, Any], store: Store) -> Workspace:
    """Options given beside a saved workspace or an example override what it has set."""
    given = {"source": source, **given_among(options, OPTIONS)}
    if are_files(source):
        given |= {"source": source[0], "compare": further_files(source[1:], given.get("compare"))}
    given |= _values_as_source(given)
    source = given.pop("source")
    if sum(each is not None for each in (source, given.get("example"), given.get("counts"))) > 1:
        raise InputError(msg("Give only one of a file, --example and --counts."))
    request = Request(parsed(given, OPTIONS), store)
    workspace = _apply(_start(source, request), request, needing_data=False)
    _refuse_unread(workspace)
    if "rename" in request.given:
        refuse_unknown_names(workspace, request)
    workspace = with_lines_settled(workspace, request)
    workspace = _apply(workspace, request, needing_data=True)
    if workspace.review is not None and request.given.keys() & {"review", "threshold"}:
        refuse_wrong_side(prepared(workspace, store), workspace.review)
    return workspace


def _apply(workspace: Workspace, request: Request, needing_data: bool) -> Workspace:
    for name, option in OPTIONS.items():
        if name in request.given and option.needs_data == needing_data:
            workspace = option.applied(workspace, request.given[name], request)
    return workspace


def _values_as_source(given: Mapping[str, Any]) -> dict[str, Any]:
    """Where Python passes the data itself: a source that holds it, and the options as they then are."""
    if given["source"] is None and (matrix := labelled_matrix(given.get("counts"), given.get("positive"))):
        return {"source": matrix, "counts": None}
    amounts = amounts_among(given.get("cost"))
    columns = {f"{outcome}_amount": values for outcome, values in amounts.items()}
    found = columns_as_source({role: given.get(role) for role in (*_ROLES, "by")} | columns, given["source"])
    if amounts:
        found["cost"] = {**given["cost"], **{outcome: found.pop(f"{outcome}_amount") for outcome in amounts}}
    return found


def _start(source: Any, request: Request) -> Workspace:
    given = request.given
    if "counts" in given:
        return Workspace(_typed_table(given))
    if source is not None:
        source = source_for(source)
        if isinstance(source, FileSource) and workspace_file.is_workspace(source.path):
            return workspace_file.read(source.path, request.store).complete()
        return Workspace(source)
    if "example" not in given and given.keys() & _ROLES:
        raise InputError(NOTHING_TO_JUDGE)
    return EXAMPLES[one_of("--example", given.get("example") or FIRST, EXAMPLES)]


def _typed_table(given: Mapping[str, Any]) -> Confusion:
    counts = given["counts"]
    if isinstance(counts, Mapping):
        return _table_of_facts(counts, given)
    table = _named_table(counts, given)
    return table.transposed() if "transposed" in given else table


def _named_table(counts: list[list[int]], given: Mapping[str, Any]) -> Confusion:
    positive_is_digit = len(counts) == 2 and given.get("positive") in ("0", "1")
    return table_of(counts, given.get("classes", ("1", "0") if positive_is_digit else None))


def _table_of_facts(facts: Facts, given: Mapping[str, Any]) -> Confusion:
    """They speak of the positive class wherever `--classes` names it, and have no rows to be transposed."""
    tp, fn, fp, tn = cells_from(facts)
    positive = given.get("positive")
    table = _named_table([[tp, fn], [fp, tn]], given)
    if positive is not None and find_class(table.classes, positive) == 1:
        return Confusion(table.classes[::-1], table.counts)
    return table


def _refuse_unread(workspace: Workspace) -> None:
    """Typed counts and simulated rows are not read from anywhere, so what is said of reading would go unheard."""
    if not isinstance(workspace.source, Confusion | Simulation):
        return
    own = Workspace(workspace.source, SIMULATED_READING if isinstance(workspace.source, Simulation) else Reading())
    for name in _SAY_HOW_TO_READ:
        place = OPTIONS[name].place or ""
        if (value := value_at(workspace, place)) and value != value_at(own, place):
            raise InputError(
                msg("{option} goes with a file, and not with counts or simulated rows.", option=flag_of(name))
            )
