"""One browser's connection: waitress's own, with limits on their number and on what they send."""

import sys
from typing import Any

from waitress.channel import HTTPChannel

from .access import request_size
from .turns import Ask, describe

#: Waitress stops accepting at its limit, so room is made a little before.
_SPARE_CONNECTIONS = 10
UPLOADS_AT_ONCE_IN_A_CIRCLE = 4


class Connection(HTTPChannel):
    """Waitress would store a whole request before anyone looked at who sent it.

    Here a large one is paused after its headers, while a thread looks up how much its sender may
    send. One that is over that is answered at once, and the rest of it is thrown away as it comes.
    """

    request: Any
    requests: Any
    server: Any
    is_paused = False
    allowed_bytes = request_size.SMALL_BYTES
    bytes_to_skip = 0
    #: The circle to which a large request is on its way.
    uploading_to: str | None = None

    def __init__(self, server: Any, *arguments: Any, **options: Any) -> None:
        # In a full server, it takes the place of the connection that has been quiet for longest.
        others = server.active_channels.values()
        is_full = len(others) >= server.adj.connection_limit - _SPARE_CONNECTIONS
        if is_full and (idle := [one for one in others if not (one.requests or one.is_paused)]):
            min(idle, key=lambda other: other.last_activity).handle_close()
        super().__init__(server, *arguments, **options)

    def next_ask(self) -> Ask:
        request = self.request if self.is_paused else self.requests[0]
        # A malformed request has neither. Looking a sender up is never heavy, so it has no method.
        method = "" if self.is_paused else getattr(request, "command", "")
        return describe(method, getattr(request, "path", ""))

    def readable(self) -> bool:
        return not self.is_paused and super().readable()

    def received(self, data: bytes) -> bool:
        skipped = min(len(data), self.bytes_to_skip)
        self.bytes_to_skip -= skipped
        is_taken = super().received(data[skipped:])
        if self.request and not self.requests and self._size() > self.allowed_bytes:
            self.is_paused = True
            self.server.add_task(self)
        return is_taken

    def service(self) -> None:
        if not self.is_paused:
            self._answer()
        elif self._may_go_on():
            self.is_paused = False
            self.server.pull_trigger()
        else:
            self._leave_unread()
            self._answer()

    def _answer(self) -> None:
        self.allowed_bytes = request_size.SMALL_BYTES
        self.uploading_to = None
        super().service()

    def _size(self) -> int:
        """A request that comes in chunks does not say its size beforehand."""
        return int(max(self.request.content_length, self.request.body_bytes_received))

    def _may_go_on(self) -> bool:
        ask = self.next_ask()
        cookies = self.request.headers.get("COOKIE", "")
        self.allowed_bytes = request_size.most_bytes_from(cookies, ask.slug, ask.view)
        self.uploading_to = ask.slug
        connections = list(self.server.active_channels.values())
        uploads = sum(one.uploading_to == ask.slug for one in connections)
        return self._size() <= self.allowed_bytes and uploads <= UPLOADS_AT_ONCE_IN_A_CIRCLE

    def _leave_unread(self) -> None:
        request = self.request
        unsent = request.content_length - request.body_bytes_received
        self.bytes_to_skip = sys.maxsize if request.chunked else unsent
        request.headers |= {
            request_size.UNREAD.upper().replace("-", "_"): "yes",
            "CONTENT_LENGTH": str(self._size()),
            # A browser that is cut off while it sends shows an error of its own, not the answer.
            "CONNECTION": "close" if request.chunked else "keep-alive",
        }
        self.requests.append(request)
        self.request, self.is_paused, self.sent_continue = None, False, False
