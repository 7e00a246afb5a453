"""A standalone master and two workers, each in its own JVM."""

from contextlib import ExitStack
from pathlib import Path

import pytest
from conftest import BY_JAR, ROOT, await_text, free_port, run, running


@pytest.fixture
def master(empty_folder):
    port = free_port()
    address = f"spark://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(name, host, main, ready, *arguments):
            log = Path(f"{name}.log")
            local = ["--host", host, "--webui-port", free_port()]
            main = f"org.apache.spark.deploy.{main}"
            stack.enter_context(running(log, "spark-class", main, *local, *arguments))
            await_text(log, ready)

        start("master", "127.0.0.1", "master.Master", "ALIVE", "--port", port)
        # Spark runs a speculative attempt only on another host.
        for name, host in [("first", "127.0.0.1"), ("second", "127.0.0.2")]:
            size = ["--cores", 1, "--memory", "1g", "--work-dir", Path(name).absolute()]
            start(name, host, "worker.Worker", "Successfully registered", *size, address)
        yield address


@pytest.mark.parametrize("serializer", ["JavaSerializer", "KryoSerializer"])
def test_rows_are_right_after_executors_are_killed(master, serializer):
    output = run(
        "spark-submit",
        *BY_JAR,
        *["--master", master],
        *["--conf", f"spark.serializer=org.apache.spark.serializer.{serializer}"],
        *["--conf", "spark.python.use.daemon=false"],
        *["--conf", "spark.sql.autoBroadcastJoinThreshold=-1"],
        ROOT / "clients/jobs/lose_executors.py",
        Path.cwd(),
    )

    assert output.count("survived a lost executor") == 3
    assert output.count("Lost executor") >= 3


def test_a_speculative_attempt_adds_no_rows(master):
    output = run(
        "spark-submit",
        *BY_JAR,
        *["--master", master],
        *["--conf", "spark.speculation=true"],
        *["--conf", "spark.speculation.quantile=0.5"],
        *["--conf", "spark.speculation.efficiency.enabled=false"],
        ROOT / "clients/jobs/speculate.py",
        Path.cwd(),
    )

    assert "The write added no duplicates" in output
