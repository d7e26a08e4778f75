"""Prefixes, early stopping, failures and several processes, through whole runs on a tiny model."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import peft
import pytest
import torch
import transformers
from safetensors.torch import load_file
from test_training import small_recipe

from figlang import InputError, ModelError, Zoo
from figlang.core.paths import data_folder
from figlang.engine.load import load_engine
from figlang.training.checks import data_report
from figlang.training.loop import Loop
from figlang.training.objectives import Objective
from figlang.training.train import train

WEIGHTS = "adapter_model.safetensors"
TWO_PASSES = {"passes": 2, "batch_size": 4, "validation": 0.2, "patience": 6}


def record(made):
    return json.loads((made.folder / "training.json").read_text())


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_prefix_learns_and_reloads_alike_in_peft_and_the_engine(tmp_path, tiny_base, monkeypatch, capsys):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    models, loss = [], Objective.loss
    monkeypatch.setattr(Objective, "loss", lambda self, model, batch: models.append(model) or loss(self, model, batch))
    recipe = small_recipe(tmp_path, tiny_base, "simile", name="likeness", method="prefix", training=TWO_PASSES)
    made = train(recipe, tmp_path / "adapters")
    first, *_, last = record(made)["validation_losses"].values()
    assert last < first
    assert data_report(recipe)[0] in capsys.readouterr().err

    base = transformers.AutoModelForSeq2SeqLM.from_pretrained(tiny_base.name)
    loaded, prompt = peft.PeftModel.from_pretrained(base, made.folder), torch.tensor([[9, 40, 1]])
    written = loaded.generate(input_ids=prompt, max_new_tokens=5)
    trained, stored = (model(prompt, decoder_input_ids=written).logits[0].detach() for model in (models[0], loaded))
    assert stored.argmax(1)[:-1].tolist() == written[0, 1:].tolist()
    np.testing.assert_allclose(trained, stored, atol=0.05)
    engine = load_engine(tiny_base, "torch")
    state = engine.encode(prompt.tolist(), [made.folder])
    np.testing.assert_allclose([engine.step(state, token)[0] for token in written.T.numpy()], stored, atol=1e-4)
    assert Zoo.load(base=tiny_base, adapters=[tmp_path / "adapters"]).catalog.default_figures() == ["likeness"]


@pytest.mark.parametrize("method", ["lora", "prefix"])
def test_a_killed_run_harms_nothing_and_resumes_to_the_same_result(tmp_path, tiny_base, monkeypatch, capsys, method):
    recipe = small_recipe(tmp_path, tiny_base, "planner", method=method, training=TWO_PASSES)
    made = train(recipe, tmp_path / "adapters")
    unbroken, step, steps = contents(made.folder), Loop._step, record(made)["steps"]

    def dying(self, batch):
        if self.history.step == steps - 1:
            raise KeyboardInterrupt
        return step(self, batch)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Loop, "_step", dying)
        train(recipe, tmp_path / "adapters")
    assert contents(made.folder) == unbroken
    capsys.readouterr()
    train(recipe, tmp_path / "adapters")
    shown = capsys.readouterr().err
    assert "Resuming" in shown and "step 1/" not in shown and "  -> " in shown
    assert all(contents(made.folder)[name] == unbroken[name] for name in (WEIGHTS, "figlang.json", "loss.png"))


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGKILL")
def test_a_process_killed_outright_resumes_to_the_same_weights(tmp_path, tiny_base):
    recipe = small_recipe(tmp_path, tiny_base, "planner", training=TWO_PASSES | {"passes": 6})
    command = [sys.executable, "-m", "figlang", "train", recipe.path, "--into", tmp_path / "killed"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        checks = (line for line in process.stderr if "validation loss" in line)
        next(checks), next(checks)  # The first check's checkpoint is saved before the second is told.
        process.kill()
    assert process.returncode == -signal.SIGKILL and not (tmp_path / "killed").exists()
    (built,) = (data_folder() / "runs").glob(f"*{recipe.fingerprint()}/adapter")
    (built / ".figlang-half-written.tmp").touch()

    resumed = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert resumed.returncode == 0 and "Resuming after step" in resumed.stderr, resumed.stderr
    found, unbroken = contents(tmp_path / "killed" / "planner"), contents(train(recipe, tmp_path / "whole").folder)
    assert found.keys() == unbroken.keys() and found[WEIGHTS] == unbroken[WEIGHTS]


def test_a_run_stops_early_and_keeps_its_best_weights(tmp_path, tiny_base, monkeypatch):
    seen, losses = [], iter([3.0, 2.0, 2.5, 2.1])

    def evaluate(self, lessons):
        seen.append(peft.get_peft_model_state_dict(self.model))
        seen[-1] = {name: value.bfloat16() for name, value in seen[-1].items()}
        return next(losses)

    monkeypatch.setattr(Loop, "_evaluate", evaluate)
    made = train(small_recipe(tmp_path, tiny_base, "planner", training=TWO_PASSES | {"patience": 2}), tmp_path / "a")
    checks = list(map(int, record(made)["validation_losses"]))
    assert (record(made)["kept_step"], record(made)["steps"]) == (checks[1], checks[3])
    assert made.scores["validation_loss"] == 2.0
    torch.testing.assert_close(load_file(made.folder / WEIGHTS), seen[1], atol=0, rtol=0)


def test_a_failed_run_leaves_the_installed_adapter_as_it_was(tmp_path, tiny_base, monkeypatch):
    recipe = small_recipe(tmp_path, tiny_base, "planner")
    made = train(recipe, tmp_path / "adapters")
    before, rename = contents(made.folder), Path.rename
    assert len(record(made)["validation_losses"]) == 1

    with monkeypatch.context() as patch, pytest.raises(ModelError, match="loss is nan after step 0"):
        patch.setattr(Objective, "loss", lambda *_: torch.tensor(np.nan))
        train(recipe, tmp_path / "adapters")
    assert contents(made.folder) == before

    monkeypatch.setattr(Path, "rename", lambda old, new: rename(old / "absent" if old.name == "new" else old, new))
    with pytest.raises(InputError, match="Cannot write"):
        train(recipe, tmp_path / "adapters")
    assert contents(made.folder) == before


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_train_what_one_does_and_report_once(tmp_path, tiny_base):
    recipe = small_recipe(tmp_path, tiny_base, "planner", training={"passes": 1, "batch_size": 3, "validation": 0.2})
    alone = train(recipe, tmp_path / "alone")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    launch = f"-m accelerate.commands.launch --multi_gpu --num_processes 2 --main_process_port {port} -m figlang train"
    run = subprocess.run(
        [sys.executable, *launch.split(), recipe.path, "--into", tmp_path / "pair", "--json"],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo", "CUDA_VISIBLE_DEVICES": ""},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr
    folder = Path(json.loads(run.stdout)["folder"])
    assert run.stderr.count("validation loss") == 1
    assert "2 processes" in (folder / "training.json").read_text()
    one, two = (
        torch.cat([value.flatten() for name, value in load_file(made / WEIGHTS).items() if "lora_B" in name]).float()
        for made in (alone.folder, folder)
    )
    assert (one - two).norm() < 0.1 * one.norm()
