"""Joins 20 tables, and keeps the UI up until it is ended."""

import signal
from functools import reduce

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
for number in range(20):
    rows = spark.range(20_000).where(f"pmod(xxhash64(id, {number}), 10) < 7")
    rows = rows.selectExpr("id", f"id % 100 f{number}")
    rows.write.format("lockstep").option("key", "id").option("buckets", 2).saveAsTable(f"f{number}")

tables = [spark.table(f"f{number}") for number in range(20)]
joined = reduce(lambda left, right: left.join(right, "id", "left"), tables)
spark.sparkContext.setJobDescription("Twenty features")
joined.write.format("noop").mode("overwrite").save()
print("The join has run", flush=True)
signal.pause()
