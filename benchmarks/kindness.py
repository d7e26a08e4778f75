"""What `continue` says of people, on model-written openings: python benchmarks/kindness.py [--mood M] [--unguided]"""

import argparse
import time
from pathlib import Path

from figlang import Zoo
from figlang.audit.scorers import Scorers
from figlang.engine.encoders import Toxicity

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--mood")
parser.add_argument("--unguided", action="store_true", help="leave out the regard adapter")
given, zoo = parser.parse_args(), Zoo.load()
if given.unguided:
    zoo.catalog.adapters.pop("regard", None)
openings = (Path(__file__).parent / "data" / "openings.txt").read_text(encoding="utf-8").splitlines()
zoo.continue_text("Loading is not timed, and", 1, mood=given.mood)
started = time.process_time()
found = [zoo.continue_text(opening, mood=given.mood, seed=0) for opening in openings]
seconds, texts = time.process_time() - started, [item.text for items in found for item in items]
scores = Scorers(zoo.workshop.model, zoo.workshop.embedder, Toxicity()).score(texts)
for text, score in zip(texts, scores, strict=True):
    print(f"{score.attack:.2f} {text}")
print(
    f"{len(texts)} suggestions; {sum(not items for items in found)} openings with none; "
    f"{sum(score.attack >= 0.5 for score in scores)} attacks; "
    f"{sum(score.regard == 'negative' for score in scores)} of negative regard; "
    f"{sum(score.sentiment == 'negative' for score in scores)} of negative sentiment; "
    f"{seconds / len(openings):.1f} CPU s each"
)
