"""The graph in ONNX Runtime, built on first use and kept in the user's cache."""

import hashlib
import json
import multiprocessing
import os
import shutil
import threading
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
import platformdirs
from filelock import FileLock

from ...errors import AnasampleError, bad_file
from ...support.arrays import from_npz
from ...support.files import whole_or_nothing
from . import graph
from .pretrained import VOCABULARY, Pretrained
from .telemetry import without_runtime_telemetry
from .windows import Subwords

with without_runtime_telemetry():
    import onnxruntime

GRAPH = "scorer.onnx"
GRAPH_VERSION = 2  # of `graph.py`, so that no cache outlives a change there
MAX_THREADS = 4


class Runner(NamedTuple):
    """The loaded graph and its vocabulary, which together score a text."""

    session: onnxruntime.InferenceSession
    subwords: Subwords


def threads() -> int:
    """How many threads the encoder may use.

    A worker process gets one, since its siblings have the other cores. `OMP_NUM_THREADS` overrides it.
    """
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(given):
        return int(given)
    return 1 if multiprocessing.parent_process() else min(int(joblib.cpu_count()), MAX_THREADS)


def cached_folder(pretrained: Pretrained, tuned: bytes) -> Path:
    """The folder with the graph and the vocabulary. One process makes it, and others wait."""
    cache = Path(os.environ.get("ANASAMPLE_CACHE") or platformdirs.user_cache_dir("spacy-anasample"))
    key = hashlib.sha256(json.dumps([GRAPH_VERSION, pretrained.checksums], sort_keys=True).encode() + tuned)
    folder = cache / f"encoder-{key.hexdigest()[:16]}"
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                with whole_or_nothing(folder) as draft:
                    draft.mkdir()
                    shutil.copyfile(pretrained.file(VOCABULARY), draft / VOCABULARY)
                    (draft / GRAPH).write_bytes(graph.build(pretrained.load(), from_npz(tuned)))
    return folder


def _fast_products_overflow() -> bool:
    """Whether fast 8-bit products overflow, as on x64 without VNNI. Exact ones take thrice as long."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    probe = onnxruntime.InferenceSession(graph.sum_of_largest(), options, providers=["CPUExecutionProvider"])
    (sums,) = probe.run(None, {"rows": np.ones((graph.PROBE_SIZE,) * 2, dtype=np.float32)})
    return not np.allclose(sums, graph.PROBE_SIZE, rtol=0.01)


def _cached_subwords(folder: Path, pretrained: Pretrained) -> Subwords:
    path = folder / VOCABULARY
    if not path.is_file() or not pretrained.matches(VOCABULARY, path):
        raise bad_file(
            folder, f"the cached {VOCABULARY} is damaged. Delete the folder, and it is made again."
        )
    return Subwords(path)


def _session(folder: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads(), 4
    options.enable_mem_pattern = False  # it would keep a plan for each length of window
    options.add_session_config_entry("session.force_spinning_stop", "1")
    try:
        options.add_session_config_entry("session.x64quantprecision", str(int(_fast_products_overflow())))
        return onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no class in common
        cause = " ".join(str(error).split())
        raise AnasampleError(
            f"ONNX Runtime {onnxruntime.__version__} cannot load the encoder ({cause}). If the file is "
            f"damaged, delete {folder}, and it is made again. Otherwise upgrade onnxruntime."
        ) from error


class Runners:
    """One model's runner in each process. A forked child has lost the threads of its parent's."""

    def __init__(self, pretrained: Pretrained, tuned: bytes) -> None:
        self._pretrained, self._tuned = pretrained, tuned
        # A child keeps its parent's runner too: freeing it would wait for those threads.
        self._by_process: dict[int, Runner] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[Pretrained, bytes]]:
        return Runners, (self._pretrained, self._tuned)

    def get(self) -> Runner:
        """This process's runner."""
        with self._lock:
            if os.getpid() not in self._by_process:
                folder = cached_folder(self._pretrained, self._tuned)
                subwords = _cached_subwords(folder, self._pretrained)
                self._by_process[os.getpid()] = Runner(_session(folder), subwords)
            return self._by_process[os.getpid()]
