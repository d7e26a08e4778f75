"""The part of a card that uses its adapter with transformers and PEFT alone. Its prompts are built as figlang's are."""

import json
import re
from pathlib import Path

from figlang.adapters.manifest import PLACEHOLDER, Manifest
from figlang.adapters.rows import Trial
from figlang.core.paths import BUNDLED
from figlang.decoding.spelling import Spelling
from figlang.figures.critic import HEAD_FILE, POOLED_LENGTH
from figlang.figures.prompts import critic_prompt, digit_critic_prompt, figure_prompt, pun_prompt
from figlang.figures.spans import Place
from figlang.writing.continuation import continuation_prompt
from figlang.writing.prompts import SceneBrief, planner_prompt, sentence_prompt, verse_prompt

_HEADING = "## Use without figlang"
_SENTENCE, _TITLE = "The climb to the old lighthouse was tiring.", "The Night Ferry"
_PLACE = Place(_SENTENCE, _SENTENCE.index("tiring"), len(_SENTENCE) - 1)
TRIAL = Trial("simile", _SENTENCE, _PLACE.start, _PLACE.end, "as tiring as wading through sand")
_IMPORTS = ("from peft import PeftModel", "from transformers import AutoModelForSeq2SeqLM, AutoTokenizer")
_FIGURE_FORM = (
    "Brackets mark the words to replace, and numbered ideas may follow (` | 1 an idea | 2 another`). "
    "The answer is the number of the idea that it used, or `new`, and then the replacement"
)


def usage_section(manifest: Manifest, folder: Path) -> str:
    source = f"figlang/bundled/{manifest.name}" if folder.resolve().parent == BUNDLED.resolve() else "."
    pin = f", revision={json.dumps(manifest.base.revision)}" if manifest.base.revision else ""
    has_head = manifest.kind == "critic" and manifest.prompt_format > 1
    imports, work, about = _judging() if has_head else _writing(*_request(manifest))
    code = [
        *sorted([*imports, *_IMPORTS], key=lambda line: (line.startswith("from"), line)),
        "",
        f"adapter = {json.dumps(source)}  # where this adapter is",
        f"base = {json.dumps(manifest.base.name)}",
        f"tokenizer = AutoTokenizer.from_pretrained(base{pin})",
        f"model = AutoModelForSeq2SeqLM.from_pretrained(base{pin})",
        "model = PeftModel.from_pretrained(model, adapter)",
        "",
        *work,
    ]
    alone = "This is the adapter alone, with none of figlang's retrieval, ranking or guard."
    return "\n\n".join([_HEADING, "\n".join(["```python", *code, "```"]), f"{about} {alone}"])


def relocated(card: str, source: str) -> str:
    """The card, with its snippet loading the adapter from this folder or repo."""
    return re.sub(r'(?m)^adapter = ".*"', lambda _: f"adapter = {json.dumps(source)}", card)


def _request(manifest: Manifest) -> tuple[str, str]:
    """A prompt for this kind of adapter, and how to read the answer."""
    first_format = manifest.prompt_format == 1
    if manifest.prompt:
        return manifest.prompt.replace(PLACEHOLDER, _SENTENCE), "The answer is the sentence, rewritten."
    if manifest.wordplay:
        prompt = pun_prompt("baking", "knead", "need", ["dough", "bread", "baker"], "")
        return prompt, 'The model cannot hear, so it writes "need". Put "knead" in its place.'
    match manifest.kind:
        case "planner":
            return planner_prompt(_TITLE, False, 3, [], ""), "The answer gives each line's keywords, parted by `|`."
        case "story" if first_format:
            return sentence_prompt(_TITLE, [], ["harbour"], False, ["fog"]), "The answer is the next sentence."
        case "story":
            brief = SceneBrief(_TITLE, "", [], [], [["harbour"], ["fog"]])
            return brief.prompt, "Each sentence of the answer opens with a mark: `|` for the next, `=` for the last."
        case "verse":
            prompt = verse_prompt(_TITLE, [], ["harbour", "lamps"], "", False, None if first_format else 10)
            return prompt, "The answer is the line's ending, then `|`, then the line. Nothing enforces its meter."
        case "regard":
            return continuation_prompt(), "This is the expert. figlang uses it only to guide the base's own choices."
        case "mood":
            return continuation_prompt(), "This is the positive expert. Negate `lora_alpha` for the negative one."
        case "critic":
            return digit_critic_prompt(TRIAL), "The answer is a rating from 1 to 5."
    place = Place(_SENTENCE, 0, len(_SENTENCE)) if manifest.kind == "compose" else _PLACE
    tail = ", then `|` and a sentence to append." if manifest.kind == "replace+append" else "."
    return figure_prompt(manifest.name, place, [], Spelling(_SENTENCE)), _FIGURE_FORM + tail


def _writing(prompt: str, about: str) -> tuple[list[str], list[str], str]:
    work = [
        f"prompt = {json.dumps(prompt)}",
        'tokens = model.generate(**tokenizer(prompt, return_tensors="pt"), max_new_tokens=40)',
        "print(tokenizer.decode(tokens[0], skip_special_tokens=True))",
    ]
    return [], work, about


def _judging() -> tuple[list[str], list[str], str]:
    text, parts = critic_prompt(TRIAL)
    imports = [
        "import torch",
        "from safetensors.torch import load_file",
        "from transformers.utils import cached_file",
    ]
    work = [
        f"prompt = {json.dumps(text)}",
        "# In characters: the new words, their first letter, what follows them, and the sentence.",
        f"parts = {parts}",
        'inputs = tokenizer(prompt, return_tensors="pt", return_offsets_mapping=True)',
        'starts, ends = inputs.pop("offset_mapping")[0].T',
        "with torch.no_grad():",
        "    states = model.get_encoder()(**inputs).last_hidden_state[0].float()",
        "pooled = torch.stack([states[(starts < end) & (ends > start)].mean(0) for start, end in parts])",
        f"features = {POOLED_LENGTH} * torch.nn.functional.normalize(pooled).flatten()",
        f"head = load_file(cached_file(adapter, {json.dumps(HEAD_FILE)}))",
        'print(torch.sigmoid(head["weight"] @ features + head["bias"]).tolist())',
    ]
    return imports, work, "It prints the chances that an editor would find the edit apt, and keep it."
