"""The pretrained models that figlang stands on, and getting them onto this machine."""

import sys
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from tokenizers import Tokenizer, pre_tokenizers
from tokenizers.implementations import BertWordPieceTokenizer

from figlang.core.errors import ModelError
from figlang.engine.checkpoint import has_weights, read_json

# In the order of download: config.json comes last, so its presence marks a finished one.
NEEDED_FILES = (
    "model.safetensors",
    "model-*.safetensors",
    "model.safetensors.index.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "vocab.txt",
    "generation_config.json",
    "config.json",
)
HUB_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class ModelId:
    """A Hub repository at a revision, or a local folder."""

    name: str
    revision: str | None = None

    @property
    def is_local(self) -> bool:
        return Path(self.name).is_dir()


BASE = ModelId("google/flan-t5-large", "0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a")
EMBEDDER = ModelId("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
TOXICITY = ModelId("unitary/toxic-bert", "4d6c22e74ba2fdd26bc4f7238f50766b045a0d94")


def fetch(model: ModelId) -> Path:
    """The model's folder. The network is touched only if the Hugging Face cache lacks it."""
    if model.is_local:
        return Path(model.name)
    return _cached(model, "config.json", with_weights=True) or _download(model)


def load_tokenizer(model: ModelId) -> Tokenizer:
    """A tokenizer that neither pads nor truncates, and never reads a control token out of text."""
    folder = Path(model.name) if model.is_local else _cached(model, "tokenizer.json") or fetch(model)
    return read_tokenizer(folder)


def read_tokenizer(folder: Path) -> Tokenizer:
    try:
        if (folder / "vocab.txt").exists() and not (folder / "tokenizer.json").exists():
            lowercase = read_json(folder / "tokenizer_config.json").get("do_lower_case", True)
            wordpiece = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=lowercase)
            tokenizer = Tokenizer.from_str(wordpiece.to_str())
        else:
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    except Exception as error:  # tokenizers raises nothing narrower
        raise ModelError(f"Cannot read a tokenizer.json in {folder}: {error}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    # T5 also lists its control tokens as ordinary pieces, which can no longer match once "<" stands alone.
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([tokenizer.pre_tokenizer, pre_tokenizers.Split("<", "isolated")])
    return tokenizer


def _cached(model: ModelId, file: str, with_weights: bool = False) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(model.name, file, revision=model.revision)
    except ValueError as error:
        raise ModelError(f"The model {model.name!r} is neither a folder nor a Hub name such as {BASE.name}.") from error
    if not isinstance(found, str):
        return None
    folder = Path(found).parent
    return folder if not with_weights or has_weights(folder) else None


def _download(model: ModelId) -> Path:
    import huggingface_hub as hub

    try:
        listed = hub.model_info(model.name, revision=model.revision, timeout=HUB_TIMEOUT_SECONDS).siblings or ()
        files = [file.rfilename for pattern in NEEDED_FILES for file in listed if fnmatch(file.rfilename, pattern)]
        if "config.json" not in files or not files[0].endswith(".safetensors"):
            raise ModelError(f"{model.name} has no config.json with weights in the safetensors format.")
        urls = [hub.hf_hub_url(model.name, name, revision=model.revision) for name in files]
        size = sum(hub.get_hf_file_metadata(url).size or 0 for url in urls)
        print(f"Downloading {model.name} ({size / 1e6:,.0f} MB), once.", file=sys.stderr)
        paths = [hub.hf_hub_download(model.name, name, revision=model.revision) for name in files]
    except ModelError:
        raise
    except Exception as error:  # the Hub client's network errors share no base class across its versions
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise ModelError(
            f"{model.name} is not on this machine and could not be downloaded ({cause}). "
            "Its first use needs a connection to the Hugging Face Hub."
        ) from error
    return Path(paths[-1]).parent
