"""The verbs that move adapters to and from a Hub."""

from functools import partial
from pathlib import Path

from figlang.adapters.catalog import Adapter
from figlang.hub.publishing import export
from figlang.hub.pull import pull
from figlang.hub.push import push
from figlang.hub.scoring import scored_card
from figlang.zoo.arguments import Words, word_list
from figlang.zoo.loading import Loaded, described


class Sharing(Loaded):
    def pull(self, repo: str, *, prompt: str | None = None) -> Adapter:
        """Fetch or update `user/repo[@revision]`. A plain PEFT adapter needs a `prompt` that holds `{text}`."""
        pulled = pull(repo, described(self._base), prompt)
        if repo in self.catalog.figures:
            self._loaded = None  # It may hold the examples of the version that was replaced.
        return self.catalog.add(pulled)

    def push(
        self, name: str, repo: str, *, examples: bool, public: bool = False, test: str | Path | None = None
    ) -> str:
        """Upload an adapter and its card, and return its address. The pairs in `test` score it as it is published."""
        scorer = None if test is None else partial(scored_card, lambda: self.workshop, Path(test))
        return push(self.catalog, name, repo, examples, public, scorer)

    def export(self, folder: str | Path, names: Words = (), *, examples: bool | None = None) -> list[Path]:
        """Write a folder that is ready to upload for each adapter named, or for each bundled one."""
        return export(self.catalog, Path(folder), word_list(names), examples)
