"""Writes a table while one task stalls, so that Spark runs a second attempt beside it."""

import sys
import time
from pathlib import Path

from pyspark import TaskContext
from pyspark.sql import SparkSession
from pyspark.sql.functions import udf

folder = Path(sys.argv[1])
spark = SparkSession.builder.getOrCreate()


def save(rows, name):
    rows.write.format("lockstep").option("key", "k").option("buckets", 4).save(str(folder / name))
    return spark.read.format("lockstep").load(str(folder / name))


@udf("long")
def stalling(value):
    """The first attempt at the last bucket goes on once the second has begun, and races it."""
    task = TaskContext.get()
    if task.partitionId() == 3 and value > 50_000:
        second = folder / "second attempt"
        if task.attemptNumber() > 0:
            second.touch()
        while not second.exists():
            time.sleep(0.05)
    return value


rows = spark.range(60_000).selectExpr("id k", "id x")
written = save(save(rows, "source").withColumn("x", stalling("x")), "written")

assert (folder / "second attempt").exists()
assert sorted(written.collect()) == sorted(rows.collect())
assert spark.sql(f"SELECT * FROM lockstep_verify('{folder / 'written'}')").count() == 0
print("The write added no duplicates")
