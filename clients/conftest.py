"""Starts Spark's own launchers, with every socket on the loopback address."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from unittest import mock

import pyspark
import pytest

ROOT = Path(__file__).parent.parent
SPARK_HOME = Path(pyspark.__file__).parent
LINE = pyspark.__version__[:3]
ARTIFACT = f"lockstep-spark-{LINE}_{'2.12' if LINE == '3.5' else '2.13'}"
VERSION = "0.1.0-SNAPSHOT"
EXTENSION = ["--conf", "spark.sql.extensions=io.lockstep.spark.LockstepExtensions"]
BY_JAR = ["--jars", str(ROOT / f"spark-extension/target/{ARTIFACT}-{VERSION}.jar"), *EXTENSION]
BY_PACKAGE = ["--packages", f"io.lockstep:{ARTIFACT}:{VERSION}", *EXTENSION]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    (tmp_path / "spark-defaults.conf").write_text(
        "spark.driver.host 127.0.0.1\n"
        "spark.ui.enabled false\n"
        "spark.master.rest.enabled false\n"
        "spark.sql.shuffle.partitions 4\n"
        f"spark.jars.ivy {tmp_path / 'ivy'}\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARK_HOME", str(SPARK_HOME))
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("PYSPARK_PYTHON", sys.executable)
    # These JVMs are too short-lived for the optimising compiler to pay.
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    # A Connect client leaves its mode in the environment.
    with mock.patch.dict(os.environ):
        yield


def run(launcher, *arguments):
    """Runs a launcher to its end, and returns all that it printed."""
    log = Path(f"{launcher}.log")
    with running(log, launcher, *arguments) as process:
        assert process.wait(600) == 0, log.read_text()[-5000:]
    return log.read_text()


@contextmanager
def running(log, launcher, *arguments):
    """A launcher's process. It ends with the block, as do the processes that it starts."""
    with log.open("w") as output:
        process = subprocess.Popen(
            [SPARK_HOME / "bin" / launcher, *map(str, arguments)],
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        try:
            os.killpg(process.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass
        process.wait()


def await_text(log, text):
    deadline = time.monotonic() + 300
    while text not in log.read_text():
        assert time.monotonic() < deadline, log.read_text()[-5000:]
        time.sleep(0.2)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]
