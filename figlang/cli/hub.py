"""The commands that share adapters through the Hugging Face Hub."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from figlang.cli.common import emit, load_zoo, tell, to_json
from figlang.cli.options import AsJson, Backend
from figlang.core.errors import InputError

WithExamples = Annotated[bool, Option("--with-examples", help="Publish the training sentences too.")]
WithoutExamples = Annotated[bool, Option("--without-examples", help="Publish no training sentence.")]


def pull(
    repo: Annotated[str, Argument(help="user/repo, or user/repo@revision.")],
    prompt: Annotated[str | None, Option(help="A plain PEFT adapter's prompt, with {text} for the sentence.")] = None,
    as_json: AsJson = False,
) -> None:
    """Fetch or update a figure from the Hub. It is then named by its repo id."""
    zoo = load_zoo("auto")
    pulled = zoo.pull(repo, prompt=prompt)
    if (name := pulled.manifest.name) in zoo.catalog.adapters:
        tell(f"{name} still means the installed adapter. Name this one {repo}.")
    emit(to_json({"name": repo, "folder": str(pulled.folder)}) if as_json else repo, None)


def push(
    name: Annotated[str, Argument(help="The adapter; `figlang list` names them.")],
    repo: Annotated[str, Argument(help="user/repo, which is made if need be.")],
    with_examples: WithExamples = False,
    without_examples: WithoutExamples = False,
    public: Annotated[bool, Option("--public", help="Let anyone see it. By default, the repo is private.")] = False,
    test: Annotated[Path | None, Option(help="Pairs, as for eval, on which to score what is published.")] = None,
    as_json: AsJson = False,
    backend: Backend = "auto",
) -> None:
    """Upload an adapter and its card to the Hub."""
    if with_examples == without_examples:
        raise InputError("Say whether the training sentences may leave: --with-examples or --without-examples.")
    address = load_zoo(backend).push(name, repo, examples=with_examples, public=public, test=test)
    emit(to_json({"repo": repo, "url": address}) if as_json else address, None)


def export(
    folder: Annotated[Path, Argument(help="Where to make a folder for each adapter.")],
    names: Annotated[list[str] | None, Argument(help="The adapters. By default, every bundled one.")] = None,
    with_examples: WithExamples = False,
    without_examples: WithoutExamples = False,
    as_json: AsJson = False,
) -> None:
    """Write adapters and their cards as folders that are ready to upload. Nothing is sent."""
    if with_examples and without_examples:
        raise InputError("Give --with-examples or --without-examples, not both.")
    examples = with_examples if with_examples or without_examples else None
    made = [str(path) for path in load_zoo("auto").export(folder, names or (), examples=examples)]
    emit(to_json(made) if as_json else "\n".join(made), None)
