"""figlang's workbench as a Hugging Face Space."""

import os
import threading

from figlang import Zoo
from figlang.web.app import serving

if __name__ == "__main__":
    # A Space sets GRADIO_SERVER_NAME. Anywhere else, only this machine can reach the page.
    host, port = os.environ.get("GRADIO_SERVER_NAME", "127.0.0.1"), int(os.environ.get("GRADIO_SERVER_PORT", "7860"))
    with serving(Zoo.load(), host, port) as address:
        print(address, flush=True)
        threading.Event().wait()
