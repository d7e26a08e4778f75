"""Shutting the routes by which Gradio stores, serves and fetches files. The page uses none of them."""

from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from figlang.web.visitors import UPLOAD_BYTES

_SHUT = tuple(f"/gradio_api/{route}" for route in ("file", "upload", "proxy", "process_recording", "deep_link"))


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        # An upload travels as base64, which is a third longer.
        self._app = RequestBodyLimitMiddleware(app, 2 * UPLOAD_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and any(route in scope["path"] for route in _SHUT):
            await PlainTextResponse("This server neither stores nor serves files.", 403)(scope, receive, send)
        else:
            await self._app(scope, receive, send)
