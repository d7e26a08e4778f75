import pytest
from tiny import tiny_t5

from figlang import ModelError, Zoo
from figlang.decoding.model import LanguageModel
from figlang.engine.load import load_engine
from figlang.engine.models import BASE, TOXICITY, fetch, load_tokenizer


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """Tests neither see nor touch the user's own adapters and converted models."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FIGLANG_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def tiny_base(tmp_path_factory):
    return tiny_t5(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="session")
def tiny_model(tiny_base):
    return LanguageModel(load_engine(tiny_base), load_tokenizer(tiny_base))


@pytest.fixture(scope="session")
def zoo():
    """The real base and the bundled adapters."""
    try:
        fetch(BASE), fetch(TOXICITY)
    except ModelError as error:
        pytest.skip(str(error))
    return Zoo.load()
