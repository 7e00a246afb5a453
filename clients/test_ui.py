"""The SQL tab, as a browser draws it."""

import json
import os
import re
import subprocess
from pathlib import Path
from urllib.request import urlopen

from conftest import BY_JAR, ROOT, await_text, free_port, running

CHROMIUM = [
    *["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"],
    *["--disable-background-networking", "--disable-component-update", "--disable-sync"],
    *["--user-data-dir=browser", "--virtual-time-budget=20000", "--window-size=7600,1700"],
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]


def browse(*arguments):
    return subprocess.run(
        [*CHROMIUM, *arguments], check=True, capture_output=True, text=True, timeout=120
    ).stdout


def test_graph_of_twenty_lanes_has_its_nodes_and_metrics():
    port = free_port()
    site = f"http://127.0.0.1:{port}"
    log = Path("job.log")
    ui = ["--conf", "spark.ui.enabled=true", "--conf", f"spark.ui.port={port}"]
    with running(log, "spark-submit", *BY_JAR, *ui, ROOT / "clients/jobs/show_ui.py"):
        await_text(log, "The join has run")
        application = json.load(urlopen(f"{site}/api/v1/applications"))[0]["id"]
        queries = json.load(urlopen(f"{site}/api/v1/applications/{application}/sql?length=999"))
        page = f"{site}/SQL/execution/?id={queries[-1]['id']}"
        graph = re.search(r"<svg.*</svg>", browse("--dump-dom", page), re.DOTALL).group()
        browse(f"--screenshot={ROOT / 'target/sql-tab.png'}", page)

    assert graph.count("<b>LockstepMergeJoin</b>") == 1
    assert graph.count("<b>LockstepScan") == 20
    for metric in ["number of output rows", "peak memory", "longest run", "lane 20, f19"]:
        assert metric in graph
