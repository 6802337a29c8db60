"""The one endpoint of the table. The other half is `static/scoring/table/device/sync.js`."""

from typing import Annotated, Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods
from pydantic import BaseModel

from scoring.base.names import has_control
from scoring.core.identity import ledger_id
from scoring.formatting.language import translated
from scoring.models import Session
from scoring.play.table.bounds import Items, at_most, read_json
from scoring.play.table.catalogue import catalogue, held_sessions
from scoring.play.table.commands import AnyCommand, RoundCommand
from scoring.play.table.held_qrs import qr_for_device, qrs_by_stamp
from scoring.play.table.page import edition
from scoring.play.table.questions import Decision
from scoring.play.table.queue import MOST_COMMANDS, Receipt, receive
from scoring.play.table.snapshot import snapshot_of
from scoring.web.access import device_name, takes_upload
from scoring.web.etags import ledger_etag, session_etag_by_uid
from scoring.web.live import SEEN
from scoring.web.responses import saved

MOST_BYTES = 8_000_000


class Queue(BaseModel):
    ledger: str
    commands: Annotated[Items[AnyCommand], at_most(MOST_COMMANDS)]
    decisions: Annotated[Items[Decision], at_most(MOST_COMMANDS)] = []
    #: The etag of the snapshot that the first command was made on.
    seen: str = ""
    uids: bool = False


@takes_upload(MOST_BYTES)
@require_http_methods(["GET", "HEAD", "POST"])
def sync(request: HttpRequest) -> HttpResponse:
    """A POST brings commands. A GET asks for news of one `night`, or with `all` of everything.

    With `uids`, the reply gives players as uids. A released page does not ask, and gets names.
    A GET with `qr` asks for one of the payment QRs that a reply has listed.
    """
    if request.method == "POST":
        return _take_queue(request)
    if "qr" in request.GET:
        return saved(JsonResponse({"qr": qr_for_device(request.GET["qr"])}))
    return _tell_news(request)


def _take_queue(request: HttpRequest) -> HttpResponse:
    try:
        queue = Queue.model_validate(read_json(request.read(MOST_BYTES)))
    except ValueError:
        problem = _("The server cannot read this device’s taps. They are kept: hand them over.")
        return HttpResponse(problem, "text/plain; charset=utf-8", 400)
    if queue.ledger != ledger_id():
        # They are for another ledger that had this address. The new edition sets them apart.
        return _reply(Receipt(), queue.uids)
    receipt = receive(queue.commands, device_name(request), queue.decisions)
    if etag := _foreseen_etag(queue, receipt):
        return _reply(Receipt(receipt.landed), queue.uids, foreseen=etag)
    return _reply(receipt, queue.uids)


def _foreseen_etag(queue: Queue, receipt: Receipt) -> str:
    """The night's new etag, if one step of a round is all that has happened to it.

    The device has worked that step out already, and a snapshot would double the cost of a save.
    """
    match queue.commands:
        case [RoundCommand() as step] if receipt.landed and not queue.decisions:
            if receipt.known or not receipt.is_plain:
                return ""
            etag = _tagged(session_etag_by_uid(step.night))
            version, rest = etag.split(".", 1)
            return etag if queue.seen == f"{int(version) - 1}.{rest}" else ""
    return ""


def _tell_news(request: HttpRequest) -> HttpResponse:
    uid = request.GET.get("night", "")
    uid = "" if has_control(uid) else uid
    wants_all, by_uid = "all" in request.GET or not uid, "uids" in request.GET
    # Read first: a write that lands meanwhile is then fetched by the next poll.
    etag = _tagged(ledger_etag() if wants_all else session_etag_by_uid(uid))
    if request.headers.get(SEEN) == etag:
        return saved()
    sessions = dict(Session.objects.filter(uid=uid).values_list("pk", "uid")) if uid else {}
    if not wants_all:
        return _reply(Receipt(session_ids=set(sessions)), by_uid)
    sessions |= held_sessions()
    held = catalogue(by_uid=by_uid)
    held |= {"nights": list(sessions.values()), "etag": etag}
    return _reply(Receipt(session_ids=set(sessions)), by_uid, held)


def _tagged(etag: str) -> str:
    """A new edition, or another language, is news too."""
    return f"{etag} {edition()}"


def _reply(
    receipt: Receipt, by_uid: bool, held: dict[str, Any] | None = None, foreseen: str = ""
) -> HttpResponse:
    snapshots = [snapshot_of(pk, by_uid=by_uid) for pk in sorted(receipt.session_ids)]
    reply = {
        "page": edition(),
        "now": timezone.now(),
        "landed": receipt.landed,
        "counted_once": receipt.counted_once,
        "notices": list(map(translated, receipt.notices)),
        "conflicts": [clash.to_json() for clash in receipt.clashes],
        "nights": [snapshot | {"etag": _tagged(snapshot["etag"])} for snapshot in snapshots],
        "catalogue": held,
        "qrs": list(qrs_by_stamp()) if by_uid and (snapshots or held) else None,
        "foreseen": foreseen,
    }
    return saved(JsonResponse(reply, json_dumps_params={"separators": (",", ":")}))
