"""The only files that travel to or from the Hub: safetensors, JSON and the card."""

from figlang.adapters.folders import CARD_FILE, PEFT_CONFIG, PEFT_WEIGHTS
from figlang.adapters.manifest import MANIFEST_FILE
from figlang.adapters.rows import COMMONSENSE_FILE, EXAMPLES_FILE
from figlang.evaluation.audit_summary import AUDIT_FILE
from figlang.figures.critic import BLEND_FILE, HEAD_FILE
from figlang.figures.locator import LOCATOR_FILE
from figlang.training.card import RECORD_FILE
from figlang.writing.merit import TASTE_FILE

WEIGHT_FILES = (PEFT_CONFIG, PEFT_WEIGHTS, LOCATOR_FILE, HEAD_FILE, BLEND_FILE)
ROW_FILES = (EXAMPLES_FILE, f"{EXAMPLES_FILE}.gz", COMMONSENSE_FILE, TASTE_FILE)
FILES = (*WEIGHT_FILES, *ROW_FILES, MANIFEST_FILE, RECORD_FILE, AUDIT_FILE, CARD_FILE)
