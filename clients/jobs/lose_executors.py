"""Runs a merge join, a hash join and a write, each of which kills its own executor once."""

import os
import signal
import sys
from pathlib import Path

from pyspark.sql import SparkSession
from pyspark.sql.functions import udf

folder = Path(sys.argv[1])
spark = SparkSession.builder.getOrCreate()


def save(rows, name):
    rows.write.format("lockstep").option("key", "k").option("buckets", 2).save(str(folder / name))
    return spark.read.format("lockstep").load(str(folder / name))


def with_a_kill(rows, marker):
    """The same rows. With no Python daemon, the parent of a Python worker is its executor."""

    @udf("long")
    def same(value):
        if value == 30_000 and not os.path.exists(marker):
            open(marker, "x").close()
            os.kill(os.getppid(), signal.SIGKILL)
        return value

    return rows.withColumn("x", same("x"))


left = spark.range(60_000).selectExpr("id * 2 k", "id x")
right = spark.range(60_000).selectExpr("id * 3 k", "string(id) y")
sorted_join = save(left, "left").join(save(right, "right"), "k", "full")

spark.conf.set("spark.lockstep.enabled", "false")
expected = sorted(left.join(right, "k", "full").collect(), key=lambda row: row.k)
spark.conf.set("spark.lockstep.enabled", "true")

for name, join, node in [
    ("merge", sorted_join, "LockstepMergeJoin"),
    ("hash", left.join(right, "k", "full"), "LockstepHashJoin"),
    ("write", sorted_join, "LockstepMergeJoin"),
]:
    marker = str(folder / f"killed in {name}")
    result = with_a_kill(join, marker)
    result.createOrReplaceTempView("result")
    assert node in spark.sql("EXPLAIN TABLE result").first()[0]
    if name == "write":
        result = save(result, "written")
        assert spark.sql(f"SELECT * FROM lockstep_verify('{folder / 'written'}')").count() == 0

    assert sorted(result.collect(), key=lambda row: row.k) == expected
    assert os.path.exists(marker)
    print(f"The {name} survived a lost executor")
