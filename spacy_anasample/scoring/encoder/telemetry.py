"""Import the libraries that report on their users with those reports turned off.

Each reads its variable when it is first imported, which the user's program may have done before us.
So each is told through its own interface as well.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_runtime_telemetry() -> Iterator[None]:
    """Keep ONNX Runtime, if imported in this block, from storing a device id and uploading events."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    yield
    import onnxruntime

    onnxruntime.disable_telemetry_events()


@contextmanager
def without_hub_telemetry() -> Iterator[None]:
    """Keep the model hub's client and Transformers, if imported in this block, from reporting use."""
    setting = os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    yield
    if setting == "1":
        from huggingface_hub import constants

        constants.HF_HUB_DISABLE_TELEMETRY = True
