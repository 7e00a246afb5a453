"""Joins feature tables on the user, and checks the result against Spark's own.

spark-submit --packages io.lockstep:lockstep-spark-4.1_2.13:0.1.0-SNAPSHOT \\
  --conf spark.sql.extensions=io.lockstep.spark.LockstepExtensions \\
  feature_job.py /tmp/features
"""

import sys
from functools import reduce

from pyspark.sql import DataFrame, SparkSession

FEATURES = ["visits", "clicks", "carts"]


def write_feature(spark: SparkSession, name: str, path: str) -> None:
    (
        spark.range(100_000)
        .where(f"pmod(xxhash64(id, '{name}'), 10) < 7")
        .selectExpr("id", f"pmod(xxhash64('{name}', id), 1000) AS {name}")
        .write.format("lockstep")
        .option("key", "id")
        .option("buckets", 8)
        .mode("overwrite")
        .save(path)
    )


def totals(tables: list[DataFrame]) -> DataFrame:
    joined = reduce(lambda left, right: left.join(right, "id", "left"), tables)
    return joined.selectExpr("count(*)", *(f"sum({name})" for name in FEATURES))


def main(folder: str) -> None:
    spark = SparkSession.builder.appName("features").getOrCreate()
    for name in FEATURES:
        write_feature(spark, name, f"{folder}/{name}")
    tables = [spark.read.format("lockstep").load(f"{folder}/{name}") for name in FEATURES]

    totals(tables).explain()
    rows = totals(tables).collect()

    spark.conf.set("spark.lockstep.enabled", "false")
    if rows != totals(tables).collect():
        sys.exit("The rows differ from Spark's.")
    print("The rows equal Spark's:", rows)


if __name__ == "__main__":
    main(sys.argv[1])
