"""Every back end against transformers and PEFT, on a tiny model."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from peft import PeftModel
from tiny import tiny_lora, tiny_prefix, tiny_t5
from transformers import T5ForConditionalGeneration

from figlang.core.errors import InputError, ModelError
from figlang.engine.load import load_engine
from figlang.engine.models import ModelId

TOLERANCE = {"torch": 1e-4, "onnx": 0.08}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIGLANG_HOME", str(folder))
        yield folder


@pytest.fixture(scope="module")
def base(home):
    return tiny_t5(home / "base")


@pytest.fixture(scope="module")
def adapters(home, base):
    kinds = [(4, "qv"), (8, "qv"), (3, "v"), (70, "qv")]
    loras = [tiny_lora(home / f"rank{rank}", base, rank, rank, 0.6, names) for rank, names in kinds]
    return [None, *loras, tiny_prefix(home / "long", base, 20), tiny_prefix(home / "short", base, 3, 1, 0)]


@pytest.fixture(scope="module")
def references(base, adapters):
    models = {folder: T5ForConditionalGeneration.from_pretrained(base.name) for folder in adapters}
    return {key: (PeftModel.from_pretrained(model, key) if key else model).eval() for key, model in models.items()}


@pytest.fixture(scope="module", params=TOLERANCE)
def backend(request):
    return request.param


@pytest.fixture(scope="module")
def engine(base, backend):
    return load_engine(base, backend)


@torch.no_grad()
def expected(model, prompt, tokens):
    return model(input_ids=torch.tensor([prompt]), decoder_input_ids=torch.tensor([tokens])).logits[0].numpy()


def distance(found, wanted):
    """The root mean square difference of the worst row."""
    assert np.shape(found) == np.shape(wanted)
    return np.sqrt(np.square(np.asarray(found) - np.asarray(wanted)).mean(axis=-1)).max()


def first_logits(engine, adapter):
    return engine.step(engine.encode([[9, 40, 1]], [adapter]), np.array([0]))


@settings(derandomize=True, deadline=None, max_examples=12, database=None, phases=[Phase.generate])
@given(data=st.data())
def test_rows_follow_their_own_prompt_adapter_and_history(engine, backend, adapters, references, data):
    token = st.integers(0, 32127)
    prompts = data.draw(st.lists(st.lists(token, min_size=1, max_size=20), min_size=1, max_size=5))
    chosen = [data.draw(st.sampled_from(adapters)) for _ in prompts]
    state = engine.encode(prompts, chosen)
    rows = [(owner, []) for owner in range(len(prompts))]
    for _ in range(3):
        for _ in range(data.draw(st.integers(0, 2))):
            kept = data.draw(st.lists(st.integers(0, len(rows) - 1), min_size=1, max_size=6))
            engine.reorder(state, np.array(kept))
            rows = [rows[index] for index in kept]
        rows = [(owner, [*history, data.draw(token)]) for owner, history in rows]
        logits = engine.step(state, np.array([history[-1] for _, history in rows]))
        wanted = [expected(references[chosen[owner]], prompts[owner], history)[-1] for owner, history in rows]
        assert distance(logits, wanted) < TOLERANCE[backend]


def test_prefixes_loras_and_the_base_share_a_batch_as_its_rows_end(engine, backend, adapters, references):
    state, alive, history = engine.encode([[9, 40, 1]] * len(adapters), adapters), adapters, []
    while alive:
        history.append(len(history))
        logits = engine.step(state, np.full(len(alive), history[-1]))
        wanted = [expected(references[adapter], [9, 40, 1], history)[-1] for adapter in alive]
        assert distance(logits, wanted) < TOLERANCE[backend]
        engine.reorder(state, np.arange(1, len(alive)))
        alive = alive[1:]


def test_adapters_matter_far_more_than_the_tolerance(engine, adapters):
    plain, *adapted = (first_logits(engine, adapter) for adapter in adapters)
    assert all(distance(logits, plain) > 3 * TOLERANCE["onnx"] for logits in adapted)


def test_long_prompts_and_outputs_reach_every_position_bucket(engine, backend, references):
    prompt, tokens = list(range(5, 205)), list(range(140))
    state = engine.encode([prompt], [None])
    logits = [engine.step(state, np.array([token]))[0] for token in tokens]
    assert distance(logits, expected(references[None], prompt, tokens)) < TOLERANCE[backend]


def test_a_batch_may_be_large_or_empty(engine, adapters):
    state = engine.encode([[5, 6, 1], [7, 1]], adapters[1:3])
    engine.reorder(state, np.arange(150) % 2)
    for token in (0, 8):
        logits = engine.step(state, np.full(150, token))
    np.testing.assert_allclose(logits[-2:], logits[:2], atol=1e-4)
    engine.reorder(state, np.array([], np.int64))
    assert engine.step(state, np.array([], np.int64)).shape == (0, 32128)


@torch.no_grad()
@pytest.mark.parametrize("number", [0, 2, 5])
def test_features_keep_the_order_of_the_prompts(engine, backend, references, adapters, number):
    prompts = [list(range(3, 3 + length)) for length in (300, 2, 290, 1, 17)]
    for prompt, found in zip(prompts, engine.features(prompts, adapters[number]), strict=True):
        wanted = references[adapters[number]].encoder(torch.tensor([prompt]))[0][0]
        assert distance(found, wanted) < TOLERANCE[backend]
    assert engine.features([]) == []


def test_threads_with_different_adapters_do_not_disturb_each_other(engine, adapters):
    alone = [first_logits(engine, adapter) for adapter in adapters]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda adapter: first_logits(engine, adapter), adapters * 5))
    np.testing.assert_allclose(together, alone * 5, atol=1e-4)


def test_a_retrained_adapter_is_noticed(engine, base, tmp_path):
    before = first_logits(engine, tiny_lora(tmp_path, base, seed=1))
    assert np.abs(first_logits(engine, tiny_lora(tmp_path, base, seed=2)) - before).max() > 0.1


@pytest.mark.parametrize("name", ["onnx", "torch"])
def test_the_first_t5_with_relu_and_a_tied_head(home, tmp_path, name):
    model = tiny_t5(tmp_path, gated=False)
    wanted = expected(T5ForConditionalGeneration.from_pretrained(model.name), [9, 40, 1], [0])
    assert distance(first_logits(load_engine(model, name), None), wanted) < TOLERANCE[name]


def test_adapters_that_cannot_be_used_say_why(engine, base, tmp_path):
    dora, cut = tiny_lora(tmp_path / "dora", base), tiny_lora(tmp_path / "cut", base)
    config = dora / "adapter_config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"use_dora": True}))
    pissa = tiny_lora(tmp_path / "pissa", base) / "adapter_config.json"
    pissa.write_text(json.dumps(json.loads(pissa.read_text()) | {"init_lora_weights": "pissa_niter_4"}))
    (cut / "adapter_model.safetensors").write_bytes(b"half a file")
    cases = {
        "not an adapter": tmp_path / "absent",
        "target_modules": tiny_lora(tmp_path / "keys", base, targets=("q", "k")),
        "does not fit this base": tiny_lora(tmp_path / "narrow", tiny_t5(tmp_path / "other", width=16)),
        "prefix .* does not fit": tiny_prefix(tmp_path / "shallow", base, spare_layers=-1),
        "changes the base": pissa.parent,
        "use_dora": dora,
        "damaged": cut,
    }
    for message, folder in cases.items():
        with pytest.raises(ModelError, match=message):
            engine.encode([[1]], [folder])


def test_bad_requests_are_refused(engine):
    for prompts, chosen in [([], []), ([[]], [None]), ([[1]], []), ([[40000]], [None]), ([[-1]], [None])]:
        with pytest.raises(InputError):
            engine.encode(prompts, chosen)
    with pytest.raises(InputError, match="one token for each"):
        engine.step(engine.encode([[1]], [None]), np.array([0, 0]))


def test_an_unknown_back_end_lists_the_choices():
    with pytest.raises(InputError, match="onnx, torch, cuda"):
        load_engine(ModelId("unused"), "tpu")


def test_the_default_back_end_converts_and_runs_without_torch(tmp_path, home):
    script = f"""
import sys
from figlang.engine.load import ModelId, load_engine
engine = load_engine(ModelId({tiny_t5(tmp_path).name!r}))
engine.step(engine.encode([[5, 1]], [None]), [0])
assert not {{"torch", "transformers"}} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.PIPE).stdout == b""
