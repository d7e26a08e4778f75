"""A user's choice of decoding, as settings of the one loop."""

from dataclasses import replace

from figlang.core.decoding import Decoding
from figlang.decoding.constraints import RepeatCost
from figlang.decoding.model import LanguageModel
from figlang.decoding.search import Request, derive_seed

_NUCLEUS_AT_MOST = 200


def requests_for(choice: Decoding, model: LanguageModel, request: Request, drafts: int) -> list[Request]:
    """The request as this choice runs it. `drafts` is the task's own default."""
    drafts = choice.drafts or drafts
    if choice.repetition:
        request = replace(request, constraints=[RepeatCost(model, choice.repetition), *request.constraints])
    if choice.method in ("greedy", "beam"):
        return [replace(request, width=drafts if choice.method == "beam" else 1)]
    top_k, top_p = (choice.top_k, 1.0) if choice.method == "top-k" else (_NUCLEUS_AT_MOST, choice.top_p)
    sampled = replace(request, temperature=choice.temperature, top_k=top_k, top_p=top_p)
    return [replace(sampled, seed=derive_seed(request.seed, draw)) for draw in range(drafts)]
