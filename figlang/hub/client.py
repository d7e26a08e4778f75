"""The Hub's own client, with its failures as figlang's."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from figlang.adapters.pulled import REPO
from figlang.core.errors import FiglangError, InputError, ModelError

if TYPE_CHECKING:
    from huggingface_hub import HfApi

_NO_ACCESS = "check the name, and that you are logged in (`hf auth login`) with a token that allows this"
_CAUSES = {
    401: f"no such repo, or no access: {_NO_ACCESS}",
    403: f"no access: {_NO_ACCESS}",
    404: f"no such repo or revision: {_NO_ACCESS}",
}


def split_repo(repo: str) -> tuple[str, str | None]:
    """Its id and its revision."""
    if not (match := REPO.fullmatch(repo)):
        raise InputError(f"{repo!r} is not a repo id. Write user/repo, or to pull a revision, user/repo@revision.")
    return match["id"], match["revision"]


@contextmanager
def hub_client(task: str) -> Iterator["HfApi"]:
    from huggingface_hub import HfApi
    from huggingface_hub.utils import disable_progress_bars

    try:
        with disable_progress_bars():
            yield HfApi(endpoint=os.environ.get("HF_ENDPOINT"))
    except FiglangError:
        raise
    except Exception as error:  # the client's network errors share no base class across its versions
        status = getattr(getattr(error, "response", None), "status_code", 0)
        cause = _CAUSES.get(status) or " ".join(str(error).split()) or type(error).__name__
        raise ModelError(f"Cannot {task}: {cause.rstrip('.')}.") from error
