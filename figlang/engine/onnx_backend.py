"""The default back end: 8-bit graphs on ONNX Runtime, with adapters as inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from figlang.engine.batching import map_by_length, padding_bias
from figlang.engine.cache import converted
from figlang.engine.interface import Floats, Ints
from figlang.engine.lora import Lora
from figlang.engine.models import ModelId
from figlang.engine.prefix import first_past, load_adapters
from figlang.engine.session import Session, attention_inputs, layout, load_table
from figlang.engine.t5 import T5Shape, position_bias

FEATURE_BATCH_TOKENS = 512
Inputs = dict[str, Floats]


@dataclass
class OnnxState:
    owners: Ints  # each row's prompt
    parents: Ints  # each row's place in `past`, so that a reorder moves nothing until the next step
    past: list[Floats]
    cross: list[Floats]  # by prompt, as are `bias`, `prefix_padding` and `chosen`
    bias: Floats
    prefix_padding: Floats | None
    chosen: Floats
    loras: Inputs


class OnnxEngine:
    def __init__(self, model: ModelId) -> None:
        folder = converted(model, "t5", _convert)
        self.shape = T5Shape.read(folder)
        self._words, self._encoder_positions, self._decoder_positions = (
            load_table(folder / f"{name}.npy") for name in ("words", "encoder_positions", "decoder_positions")
        )
        self._encoder, self._cross, self._step = (
            Session(folder / f"{name}.onnx") for name in ("encoder", "cross", "step")
        )

    def encode(self, prompts: Sequence[Sequence[int]], adapters: Sequence[Path | None]) -> OnnxState:
        shape = self.shape
        shape.check_prompts(prompts, adapters)
        loras, prefixes = load_adapters(adapters, shape)
        encoder_loras, cross_loras, step_loras = _side_by_side(tuple(loras.values()), shape)
        columns = [folder for folder, lora in loras.items() for _ in range(lora.rank)]
        chosen = np.array([[column == folder for column in columns] or [False] for folder in adapters], np.float32)

        lengths = [len(prompt) for prompt in prompts]
        by_token = {"chosen": chosen.repeat(lengths, axis=0)}
        attention = attention_inputs(lengths, self._encoder_positions)
        (encoded,) = self._encoder.run({"embedded": self._embed(prompts), **attention, **by_token, **encoder_loras})
        cross = self._cross.run({"encoded": encoded, "slots": attention["slots"], **by_token, **cross_loras})
        rows = np.arange(len(prompts))
        past, prefix_padding = first_past(prefixes, shape)
        return OnnxState(rows, rows, list(past), cross, padding_bias(lengths), prefix_padding, chosen, step_loras)

    def step(self, state: OnnxState, tokens: Ints) -> Floats:
        tokens = self.shape.check_tokens(tokens, len(state.owners))
        if not len(tokens):
            return np.empty((0, self.shape.vocabulary), np.float32)
        _drop_finished_prompts(state)
        groups = layout(state.owners, len(state.bias))
        position = state.past[0].shape[2]
        past_bias = position_bias(self._decoder_positions, np.array([position]), position + 1)[None]
        if state.prefix_padding is not None:
            past_bias = past_bias.repeat(len(tokens), axis=0)
            past_bias[..., : state.prefix_padding.shape[3]] += state.prefix_padding[state.owners]
        logits, *state.past = self._step.run(
            {
                "embedded": self._words[tokens],
                "parents": state.parents,
                "past_bias": past_bias,
                "bias": state.bias.repeat(groups["slots"].shape[1], axis=2),
                "chosen": state.chosen[state.owners],
                **groups,
                **state.loras,
                **_numbered("past", state.past),
                **_numbered("cross", state.cross),
            }
        )
        state.parents = np.arange(len(tokens))
        return logits

    def reorder(self, state: OnnxState, rows: Ints) -> None:
        rows = np.asarray(rows, np.int64)
        state.owners, state.parents = state.owners[rows], state.parents[rows]

    def features(self, prompts: Sequence[Sequence[int]], adapter: Path | None = None) -> list[Floats]:
        loras = _side_by_side(tuple(load_adapters([adapter], self.shape)[0].values()), self.shape)[0]

        def run(batch: list[Sequence[int]]) -> list[Floats]:
            self.shape.check_prompts(batch, [None] * len(batch))
            lengths = [len(prompt) for prompt in batch]
            inputs = {"embedded": self._embed(batch), "chosen": np.ones((1, 1), np.float32)}
            inputs |= attention_inputs(lengths, self._encoder_positions) | loras
            (encoded,) = self._encoder.run(inputs)
            return np.split(encoded, np.cumsum(lengths)[:-1])

        return map_by_length(run, prompts, FEATURE_BATCH_TOKENS)

    def _embed(self, prompts: Sequence[Sequence[int]]) -> Floats:
        return self._words[np.concatenate(prompts)]


def _convert(source: Path, target: Path) -> None:
    from figlang.engine.t5_graph import convert_t5

    convert_t5(source, target)


def _numbered(name: str, arrays: Sequence[Floats] | Floats) -> Inputs:
    return {f"{name}{index}": array for index, array in enumerate(arrays)}


@lru_cache(maxsize=4)
def _side_by_side(loras: tuple[Lora, ...], shape: T5Shape) -> list[Inputs]:
    """The adapters joined along the rank, as inputs of the encoder, the cross and the step graphs."""
    if not loras:
        down, up = (np.zeros((len(shape.sites()), 1, width), np.float32) for width in (shape.width, shape.inner))
    elif len(loras) == 1:
        down, up = loras[0].down, loras[0].up
    else:
        down, up = np.hstack([lora.down for lora in loras]), np.hstack([lora.up for lora in loras])
    ends = np.cumsum([len(shape.encoder_sites()), len(shape.cross_sites())])
    parts = zip(np.split(down, ends), np.split(up, ends), strict=True)
    return [_numbered("down", downs) | _numbered("up", ups) for downs, ups in parts]


def _drop_finished_prompts(state: OnnxState) -> None:
    """A prompt without rows still costs attention. Dropping it costs a copy, so wait until half are gone."""
    alive, owners = np.unique(state.owners, return_inverse=True)
    if 2 * len(alive) <= len(state.bias):
        state.owners, state.bias, state.chosen = owners, state.bias[alive], state.chosen[alive]
        state.cross = [tensor[alive] for tensor in state.cross]
        if state.prefix_padding is not None:
            state.prefix_padding = state.prefix_padding[alive]
