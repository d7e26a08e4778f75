"""Where the chunks of a batch are rewritten: in this process, or on Ray Data."""

import json
import logging
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any
from unittest.mock import patch

from figlang.batch.output import Result
from figlang.core.edit import Suggestions
from figlang.core.errors import FiglangError, InputError

RewriteMany = Callable[[list[str]], list[Suggestions]]
Factory = Callable[[], RewriteMany]
Results = Generator[list[Result], None, None]


def run_here(factory: Factory, chunks: Iterable[list[str]]) -> Results:
    rewrite_many = None
    for chunk in chunks:
        rewrite_many = rewrite_many or factory()
        yield _results(rewrite_many, chunk)


def _results(rewrite_many: RewriteMany, chunk: list[str]) -> list[Result]:
    return [found.to_dict() for _, found in zip(chunk, rewrite_many(chunk), strict=True)]


class _RayWorker:
    """Chunks and results cross as JSON, so that Arrow's type inference cannot alter them."""

    def __init__(self, factory: Factory) -> None:
        self._factory = factory
        self._rewrite_many: RewriteMany | None = None

    def __call__(self, row: dict[str, str]) -> dict[str, str]:
        try:
            self._rewrite_many = self._rewrite_many or self._factory()
            return {"results": json.dumps(_results(self._rewrite_many, json.loads(row["item"]))), "error": ""}
        except FiglangError as error:
            return {"results": "", "error": str(error)}


def run_on_ray(factory: Factory, chunks: Iterable[list[str]], workers: int) -> Results:
    if workers < 1:
        raise InputError(f"The number of workers must be 1 or more, not {workers}.")
    if find_spec("ray") is None:
        raise InputError('Workers need Ray. In your clone of figlang, run: pip install ".[ray]"')
    items = [json.dumps(chunk) for chunk in chunks]
    if not items:
        return
    with _ray(workers) as ray:
        dataset = ray.data.from_items(items, override_num_blocks=min(len(items), 10_000))
        dataset.context.execution_options.preserve_order = True
        dataset.context.enable_progress_bars = False
        pool = ray.data.ActorPoolStrategy(size=min(workers, len(items)))
        for row in dataset.map(_RayWorker, fn_constructor_args=(factory,), compute=pool, num_cpus=1).iter_rows():
            if row["error"]:
                raise FiglangError(row["error"])
            yield json.loads(row["results"])


@contextmanager
def _ray(workers: int) -> Iterator[Any]:
    """The caller's Ray session, else the cluster in RAY_ADDRESS, else a private instance on loopback."""
    address = os.environ.get("RAY_ADDRESS") or "local"
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_BACKEND_LOG_LEVEL": os.getenv("RAY_BACKEND_LOG_LEVEL", "fatal")}
    if address == "local":
        # Despite its name, this is what keeps Ray on loopback on every system. It is read at import.
        settings["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    with patch.dict(os.environ, settings):
        import ray
        import ray.data

        if ray.is_initialized():
            yield ray
            return
        logging.getLogger("ray.data").setLevel(logging.ERROR)
        quiet = {"logging_level": logging.ERROR, "log_to_driver": False}
        try:
            if address == "local":
                _start_local(ray, workers, quiet)
            else:
                ray.init(address, **quiet)
        except ConnectionError as error:
            raise InputError(f"Cannot reach Ray at {address}: {error}") from None
        try:
            yield ray
        finally:
            ray.shutdown()


def _start_local(ray: Any, workers: int, options: dict[str, Any]) -> None:
    if ray._private.ray_constants.ENABLE_RAY_CLUSTER:
        raise InputError(
            "Ray was imported before figlang could confine it to loopback. Call ray.init() yourself first."
        )
    # Even with the dashboard and usage reports off, Ray's API server asks cloud metadata addresses where it runs,
    # and no option stops it. The job does not need that server. Looking for TPUs asks the same addresses.
    with patch("ray._private.node.Node.start_api_server"):
        ray.init("local", num_cpus=workers, resources={"TPU": 0}, include_dashboard=False, **options)
