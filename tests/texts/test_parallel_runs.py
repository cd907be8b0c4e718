"""Real processes and a real local Dask cluster, interrupted for real."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, sample_docs):
    path = tmp_path_factory.mktemp("corpus") / "in.jsonl"
    lines = [json.dumps({"id": number, "text": doc.text}) for number, doc in enumerate(sample_docs * 30)]
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def expected(run, corpus):
    return run("resolve", corpus).stdout


def start(stack, *arguments):
    process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stderr=subprocess.DEVNULL)
    stack.callback(process.wait)
    stack.callback(process.kill)
    return process


def local_only(scheduler_file):
    dashboard = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    return ["--host", "127.0.0.1", *dashboard, "--scheduler-file", scheduler_file]


def wait_for(path):
    for _ in range(6000):
        if path.exists() and path.stat().st_size:
            return
        time.sleep(0.02)
    pytest.fail(f"{path} never appeared")


def test_a_killed_run_on_two_cores_resumes(run, corpus, expected, tmp_path):
    output = tmp_path / "out.txt"
    with ExitStack() as stack:
        start(stack, "spacy_anasample", "resolve", corpus, "-o", output, "--jobs", 2)
        wait_for(tmp_path / ".out.txt.progress")
    assert not output.exists()
    with (tmp_path / ".out.txt.draft").open("a") as draft:
        draft.write("half a rec")
    stale = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert "Resuming after" in run("resolve", corpus, "-o", output, "--jobs", 2).stderr
    assert output.read_text("utf-8") == expected
    assert list(tmp_path.iterdir()) == [output]

    for path, content in stale.items():
        path.write_bytes(content)
    run("resolve", "--text", "Anderer Text.", "-o", output, "--force")
    assert output.read_text("utf-8") == "Anderer Text.\n"


def test_a_cluster_that_loses_a_worker(corpus, expected, tmp_path):
    found, output = tmp_path / "scheduler.json", tmp_path / "out.txt"
    local = local_only(found)
    with ExitStack() as stack:
        start(stack, "dask", "scheduler", "--port", 0, *local)
        wait_for(found)
        workers = [start(stack, "dask", "worker", "--nthreads", 1, "--no-nanny", *local) for _ in range(2)]
        with Client(scheduler_file=found) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        job = start(stack, "spacy_anasample", "resolve", corpus, "-o", output, "--scheduler", address)
        wait_for(tmp_path / ".out.txt.progress")
        workers[0].kill()
        assert not output.exists()
        assert job.wait(180) == 0
    assert output.read_text("utf-8") == expected


def test_sigterm_leaves_no_worker(corpus, tmp_path):
    with ExitStack() as stack:
        process = start(stack, "spacy_anasample", "resolve", corpus, "-o", tmp_path / "out.txt", "--jobs", 2)
        wait_for(tmp_path / ".out.txt.progress")
        workers = psutil.Process(process.pid).children()
        process.terminate()
        assert (len(workers) >= 2, process.wait(60)) == (True, 143)
        _, alive = psutil.wait_procs(workers, timeout=20)
        assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []


def test_a_scheduler_without_the_package_gives_a_message(run, tmp_path):
    found = tmp_path / "scheduler.json"
    local = local_only(found)
    (tmp_path / "without.py").write_text("import sys; sys.modules['spacy_anasample'] = None")
    with ExitStack() as stack:
        start(stack, "dask", "scheduler", "--port", 0, "--preload", tmp_path / "without.py", *local)
        wait_for(found)
        start(stack, "dask", "worker", "--nthreads", 1, "--no-nanny", *local)
        address = json.loads(found.read_text())["address"]
        assert (
            "on the scheduler" in run("resolve", "--text", "Er kam.", "--scheduler", address, status=1).stderr
        )
