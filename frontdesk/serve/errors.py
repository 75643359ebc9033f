"""Failures as OpenAI's clients expect them: a status, and an `error` object."""

from typing import Any

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from agents.attachments import ImagesRefusedError
from agents.models.base import ContextFullError, ModelError
from common.database import StoreError
from common.errors import FrontdeskError, InputError

_TYPES = {401: "authentication_error", 429: "rate_limit_error"}
_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    # The model has been tried again already, and a tool with side effects may have run.
    500: {"X-Should-Retry": "false"},
    502: {"X-Should-Retry": "false"},
}


class HttpError(FrontdeskError):
    def __init__(
        self,
        status: int,
        message: str,
        *,
        param: str | None = None,
        code: str | None = None,
        retry_after: int = 1,
    ) -> None:
        super().__init__(message)
        self.status, self.param, self.code = status, param, code
        self._wait = {"Retry-After": str(retry_after)} if status in (429, 503) else None

    def body(self) -> dict[str, Any]:
        usual = "server_error" if self.status >= 500 else "invalid_request_error"
        kind = _TYPES.get(self.status, usual)
        error = {"message": str(self), "type": kind, "param": self.param, "code": self.code}
        return {"error": error}

    def response(self) -> JSONResponse:
        return JSONResponse(self.body(), self.status, _HEADERS.get(self.status, self._wait))


def to_http_error(error: BaseException) -> HttpError:
    """The error with a status that says whose fault it is: the client's, the model's or ours."""
    match error:
        case HttpError():
            return error
        case HTTPException():
            routes = "POST /v1/chat/completions, /v1/route and /v1/feedback, and GET /v1/models"
            return HttpError(error.status_code, f"{error.detail}. Frontdesk serves {routes}.")
        case ContextFullError():
            return HttpError(400, str(error), param="messages", code="context_length_exceeded")
        case InputError() | ImagesRefusedError():
            return HttpError(400, str(error))
        case StoreError():
            return HttpError(503, str(error))
        case FrontdeskError():
            return HttpError(502 if isinstance(error, ModelError) else 500, str(error))
    return HttpError(500, "Frontdesk failed unexpectedly. The server's log says where.")
