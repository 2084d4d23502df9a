"""Memory budgets, size limits and Dask."""

import os
import sys
import time

import numpy as np
import pytest
from distributed import LocalCluster
from scipy.spatial.distance import pdist, squareform
from support import assert_same_map, blobs, dense_mds, save, save_matrix, shell, xy

from mdscli import cluster, memory, workers
from mdscli.api.embed import embed
from mdscli.api.job import started
from mdscli.api.measure import measure, read
from mdscli.io.text import assemble
from mdscli.model.log import Log
from mdscli.options import Options


def peak_megabytes(command):
    probe = "import resource as r, subprocess as s, sys; s.check_call(sys.argv[1:]); print(r.getrusage(-1).ru_maxrss)"
    return int(shell(f"'{sys.executable}' -c '{probe}' {command}").stdout) / 1024


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's peak memory")
def test_the_budget_bounds_computed_and_stored_distances():
    values = blobs(7000, 2)
    np.save("d.npy", squareform(pdist(values, "cityblock")))  # 390 MB, and 200 MB as tiles
    save("t.csv", values)
    assert peak_megabytes("mdscli embed t.csv --metric manhattan --memory 20M --threads 2 -o a.csv") < 170
    assert peak_megabytes("mdscli embed d.npy --memory 20M --threads 2 -o b.csv") < 200
    assert_same_map(*(np.loadtxt(name, delimiter=",", skiprows=1)[:, 1:] for name in ("a.csv", "b.csv")))


@pytest.mark.parametrize("layout", ["square", "triangle"])
def test_a_text_matrix_spills_to_disk_and_leaves_nothing(cli, layout, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", os.getcwd())
    spills, scratch_file = [], memory._scratch_file
    monkeypatch.setattr(memory, "_scratch_file", lambda: spills.append(1) or scratch_file())
    square = squareform(distances := pdist(blobs(500, 4), "cityblock"))
    save_matrix("m.csv", square)
    if layout == "triangle":
        with open("m.csv", "w") as file:
            file.writelines("\t".join(map(str, square[row, :row])) + "\n" for row in range(1, 500))
    assert_same_map(xy(cli.table("embed m.csv --memory 1M")), dense_mds(distances))
    assert spills and os.listdir() == ["m.csv"]
    cli.refuses("embed m.csv --memory 1M --method stress", "--landmarks")


def test_a_full_scratch_folder_is_not_blamed_on_the_input():
    save_matrix("m.csv", squareform(pdist(blobs(500, 4))))
    error = shell("ulimit -f 100; TMPDIR=$PWD mdscli embed m.csv --memory 1M", status=1).stderr
    assert "TMPDIR" in error
    assert "m.csv" not in error


def test_hopeless_work_is_refused(cli, monkeypatch):
    np.save("t.npy", blobs(300_001, 2))
    for command in (
        "embed t.npy --metric manhattan",
        "embed t.npy --method nmds",
        "embed t.npy --point-stress",
        "distance t.npy",
    ):
        cli.refuses(command, "300,000", "--landmarks")
    monkeypatch.setattr(assemble, "machine_memory", lambda: 1000)
    cli.refuses("embed $IRIS", "memory", "project")


def test_a_containers_limits_are_respected(monkeypatch):
    limits = {"memory.max": [["max"], [str(1 << 30)]], "cpu.max": [["max", "100000"], ["50000", "100000"]]}
    for module in (memory, workers):
        monkeypatch.setattr(module, "container_limits", lambda name, *others: limits.get(name, []))
    assert workers.Workers().threads == 1 and workers.Workers().memory == int(0.7 * 2**30)


@pytest.fixture(scope="module")
def local_cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as started_cluster:
        yield started_cluster


@pytest.mark.parametrize("command", ["embed", "embed --landmarks 400", "embed --method stress --starts 1", "distance"])
def test_a_cluster_gives_the_same_answer(cli, local_cluster, command):
    command += f" {save('t.csv', blobs(700, 4))} --metric manhattan"
    before = local_cluster.scheduler.n_tasks
    remote, local = cli.table(f"{command} --scheduler {local_cluster.scheduler_address}"), cli.table(command)
    assert local_cluster.scheduler.n_tasks > before
    np.testing.assert_allclose(remote.iloc[:, 1:].to_numpy(float), local.iloc[:, 1:].to_numpy(float), atol=1e-7)


def test_a_worker_with_another_version_is_refused(cli, local_cluster, monkeypatch):
    monkeypatch.setattr("mdscli.__version__", "0.9")
    cli.refuses(f"distance $IRIS --scheduler {local_cluster.scheduler_address} -o d.csv", "version", "0.9")


def test_a_worker_may_be_lost(local_cluster):
    values, killed = blobs(2100, 4), []

    def kill_a_worker(title, done, total):
        if title.endswith("pass 2") and not killed:
            killed.append(local_cluster.workers[0].pid)
            os.kill(killed[0], 9)

    with started(
        Options.of({"metric": "manhattan", "scheduler": local_cluster.scheduler_address}), Log(), kill_a_worker
    ) as job:
        saved = embed(measure(read(values, job), job), job, thorough=False)
    assert killed
    assert_same_map(saved.embedding.points, dense_mds(pdist(values, "cityblock")))


def test_an_unreachable_or_empty_cluster_is_an_error(cli, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 1)
    monkeypatch.setattr(cluster, "IDLE_SECONDS", 0.2)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as empty:
        address = empty.scheduler_address
        cli.refuses(f"embed $IRIS --scheduler {address}", "no workers")
    cli.refuses(f"embed $IRIS --scheduler {address}", address, "--scheduler")


class SlowToSend:
    def __reduce__(self):
        time.sleep(0.4)
        return int, (7,)


def test_a_result_that_is_slow_to_arrive_is_waited_for(monkeypatch):
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=1, processes=False, protocol="tcp", **addresses) as local,
        cluster.Cluster(local.scheduler_address, None, None, None) as remote,
        monkeypatch.context() as patch,
    ):
        patch.setattr(cluster, "CONNECT_SECONDS", 0.1)
        assert list(remote.run(lambda _: SlowToSend(), [(0,)], "")) == [7]
