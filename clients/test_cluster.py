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

        def start(name, main, ready, *arguments):
            log = Path(f"{name}.log")
            local = ["--host", "127.0.0.1", "--webui-port", free_port()]
            main = f"org.apache.spark.deploy.{main}"
            stack.enter_context(running(log, "spark-class", main, *local, *arguments))
            await_text(log, ready)

        start("master", "master.Master", "ALIVE", "--port", port)
        for name in ["first", "second"]:
            size = ["--cores", 1, "--memory", "1g", "--work-dir", Path(name).absolute()]
            start(name, "worker.Worker", "Successfully registered", *size, address)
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
