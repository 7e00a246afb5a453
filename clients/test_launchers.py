"""One jar and one setting, from each way that people start Spark."""

from pathlib import Path

import nbformat
import pytest
from conftest import BY_JAR, BY_PACKAGE, LINE, ROOT, VERSION, await_text, free_port, run, running
from nbclient import NotebookClient
from pyspark.sql import SparkSession

TABLES = [
    f"CREATE TABLE {name} USING lockstep OPTIONS (key 'id', buckets 2)"
    f" AS SELECT id * {step} id, id {name} FROM range(100)"
    for name, step in [("a", 2), ("b", 3)]
]
JOIN = "SELECT concat(count(*), ':', sum(a + b)) FROM a JOIN b USING (id)"
ANSWER = f"34:{sum(key // 2 + key // 3 for key in range(0, 200, 6))}"
REASONS = "SELECT why FROM lockstep_reasons('SELECT * FROM a FULL JOIN range(9) USING (id)')"


def test_pyspark_job_by_package_coordinate():
    output = run("spark-submit", *BY_PACKAGE, ROOT / "examples/python/feature_job.py", "features")

    assert "LockstepMergeJoin" in output
    assert "The rows equal Spark's" in output


def test_java_job_by_jar():
    jar = ROOT / f"examples/target/lockstep-examples-{VERSION}.jar"
    output = run("spark-submit", *BY_JAR, "--class", "io.lockstep.examples.OrdersJob", jar, "shop")

    assert "LockstepMergeJoin" in output
    assert "The rows equal Spark's" in output


def test_spark_sql_with_a_hive_metastore():
    script = ";".join([*TABLES, f"EXPLAIN {JOIN}", JOIN, REASONS])
    output = run("spark-sql", *BY_JAR, "-e", script)

    assert "LockstepMergeJoin" in output
    assert ANSWER in output
    assert "bucketBy(2, id)" in output


@pytest.mark.skipif(LINE == "3.5", reason="PySpark 3.5 does not ship the Connect server")
def test_spark_connect():
    port = free_port()
    log = Path("connect.log")
    with running(
        log,
        "spark-submit",
        *BY_JAR,
        *["--conf", "spark.connect.grpc.binding.address=127.0.0.1"],
        *["--conf", f"spark.connect.grpc.binding.port={port}"],
        *["--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"],
    ):
        await_text(log, "Spark Connect server started")
        spark = SparkSession.builder.remote(f"sc://127.0.0.1:{port}").create()
        for statement in TABLES:
            spark.sql(statement)
        more = spark.createDataFrame([(1001, 0)], "id BIGINT, a BIGINT")
        more.write.format("lockstep").mode("append").saveAsTable("a")

        assert "LockstepMergeJoin" in spark.sql(f"EXPLAIN {JOIN}").first()[0]
        assert spark.sql(JOIN).first()[0] == ANSWER
        assert "bucketBy(2, id)" in spark.sql(REASONS).first()[0]
        assert spark.sql("SELECT * FROM lockstep_compact('a')").first().files_written == 1
        assert spark.sql("SELECT * FROM lockstep_verify('a')").count() == 0
        spark.stop()


def test_notebook():
    notebook = nbformat.read(ROOT / "examples/python/training_set.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "".join(output.get("text", "") for output in outputs)

    assert text.index("Lanes: 19") < text.index("['declined") < text.index("[]\n")
    assert "Lanes: 20" in text
    assert any("image/png" in output.get("data", {}) for output in outputs)
