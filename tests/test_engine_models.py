"""Fetching, the conversion cache and the two small encoders."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import huggingface_hub
import numpy as np
import pytest
import torch
import transformers
from tiny import SMALL, tiny_t5

from figlang.core.errors import ModelError
from figlang.engine import cache
from figlang.engine.encoders import Embedder, Toxicity
from figlang.engine.load import load_engine
from figlang.engine.models import ModelId, fetch, load_tokenizer

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "sea", "was", "calm", "zoe", "##s", "."]
TEXTS = ["The seas. The sea was calm. The sea was calm.", "", "Zoë 🌊 was calm", "sea"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("FIGLANG_HOME", str(tmp_path / "home"))


def tiny_encoder(folder, kind):
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2, "num_hidden_layers": 2}
    config = kind.config_class(vocab_size=len(WORDS), max_position_embeddings=24, initializer_range=0.2, **sizes)
    config.id2label, config.pad_token_id = {0: "rude", 1: "cruel"}, 1
    torch.manual_seed(0)
    reference = kind(config).eval().requires_grad_(False)
    reference.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(WORDS))
    (folder / "tokenizer_config.json").write_text("{}")
    return ModelId(str(folder)), reference


def test_control_tokens_in_text_stay_text():
    tokenizer = load_tokenizer(SMALL)
    *written, end = tokenizer.encode("a </s> b<extra_id_0> <pad> <extra_id_1>").ids
    assert end == tokenizer.token_to_id("</s>") == 1
    assert all(1 < token < 32000 for token in written)


def test_a_cached_model_needs_no_network_and_a_missing_one_says_so(monkeypatch):
    def offline(*args, **kwargs):
        raise ConnectionError("no route")

    folder = fetch(SMALL)
    monkeypatch.setattr(huggingface_hub, "model_info", offline)
    assert fetch(SMALL) == folder
    with pytest.raises(ModelError, match=r"no route.*needs a connection"):
        fetch(ModelId("nobody/nothing"))
    with pytest.raises(ModelError, match="neither a folder nor a Hub name"):
        fetch(ModelId("/no/such/folder"))


def test_a_download_states_its_size_and_takes_only_what_is_needed(monkeypatch, capsys, tmp_path):
    names, taken = ["config.json", "tf_model.h5", "model.safetensors", "onnx/model.onnx", "tokenizer.json"], []
    info = SimpleNamespace(siblings=[SimpleNamespace(rfilename=name) for name in names])
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *args, **kwargs: info)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda _: SimpleNamespace(size=10**6))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda _, name, **kw: taken.append(name) or tmp_path / name)
    assert fetch(ModelId("nobody/nothing")) == tmp_path
    assert taken == ["model.safetensors", "tokenizer.json", "config.json"]
    assert "3 MB" in capsys.readouterr().err


def test_an_interrupted_conversion_is_redone_once_however_many_ask(tmp_path):
    model, runs = ModelId(str(tmp_path)), []

    def interrupted(source, target):
        (target / "half").touch()
        raise KeyboardInterrupt

    def slow(source, target):
        runs.append(target)
        time.sleep(0.1)
        (target / "whole").touch()

    with pytest.raises(KeyboardInterrupt):
        cache.converted(model, "test", interrupted)
    with ThreadPoolExecutor(4) as pool:
        (folder,) = set(pool.map(lambda _: cache.converted(model, "test", slow), range(4)))
    assert len(runs) == 1
    assert [path.name for path in folder.iterdir()] == ["whole"]


def test_a_changed_local_base_is_converted_again_and_damage_is_named(tmp_path):
    before, after = (load_engine(tiny_t5(tmp_path / "base", seed)).features([[5, 1]])[0] for seed in (1, 2))
    assert np.abs(before - after).max() > 0.5
    for path in (tmp_path / "home").rglob("encoder.onnx"):
        path.write_bytes(b"damaged")
    with pytest.raises(ModelError, match="Delete"):
        load_engine(ModelId(str(tmp_path / "base"))).features([[5, 1]])


def test_a_base_of_another_family_is_refused(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps({"model_type": "gpt2"}))
    with pytest.raises(ModelError, match="must be a T5"):
        load_engine(ModelId(str(tmp_path)))


@pytest.mark.parametrize("kind", [transformers.BertModel, transformers.MPNetModel])
def test_embeddings_match_transformers(tmp_path, kind):
    model, reference = tiny_encoder(tmp_path / "encoder", kind)
    embedder, texts = Embedder(model), [text.replace("🌊", "") for text in TEXTS]  # MPNet would pad at this [UNK]
    for text, vector, (tokens, _) in zip(texts, embedder.embed(texts), embedder.tokens(texts), strict=True):
        wanted = reference(torch.tensor([load_tokenizer(model).encode(text).ids]))[0][0].numpy()
        np.testing.assert_allclose(tokens, wanted[1:-1], atol=0.15)
        np.testing.assert_allclose(vector, wanted.mean(0) / np.linalg.norm(wanted.mean(0)), atol=0.02)
    assert [TEXTS[2][start:end] for start, end in embedder.tokens(TEXTS)[2][1]] == ["Zoë", "🌊", "was", "calm"]
    assert embedder.embed([]).shape == (0, 32)
    with pytest.raises(ModelError, match="no classifier"):
        Toxicity(model).scores(texts)


def test_toxicity_matches_transformers_and_reads_past_its_window(tmp_path):
    model, reference = tiny_encoder(tmp_path / "encoder", transformers.BertForSequenceClassification)
    toxicity = Toxicity(model)
    for text, scores in zip(TEXTS, toxicity.scores(TEXTS), strict=True):
        rude, cruel = reference(torch.tensor([load_tokenizer(model).encode(text).ids])).logits[0].sigmoid().tolist()
        assert scores == pytest.approx({"rude": rude, "cruel": cruel}, abs=0.02)
    first, second, whole = toxicity.scores(["sea " * 22, "Zoe was calm.", "sea " * 22 + "Zoe was calm."])
    assert whole == pytest.approx({label: max(first[label], second[label]) for label in whole}, abs=1e-4)


def test_a_converted_encoder_needs_only_the_cache(tmp_path, monkeypatch):
    tiny_encoder(tmp_path / "encoder", transformers.BertModel)
    monkeypatch.setattr(cache, "fetch", lambda model: tmp_path / "encoder")
    before = Embedder(ModelId("somebody/encoder", "abc")).embed(TEXTS)
    (tmp_path / "encoder").rename(tmp_path / "gone")
    np.testing.assert_array_equal(Embedder(ModelId("somebody/encoder", "abc")).embed(TEXTS), before)
