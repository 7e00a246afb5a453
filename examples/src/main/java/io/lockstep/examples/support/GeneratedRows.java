package io.lockstep.examples.support;

import java.io.Serializable;
import java.util.Iterator;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A generator that Spark can run in several tasks. */
public interface GeneratedRows extends Serializable {
  int PARTS = 4;

  /** The rows of one part. Parts are numbered from 1. */
  Iterator<Row> generate(int part, int parts);

  /** All of a generator's rows, with the columns that a DDL string declares. */
  static Dataset<Row> inParts(SparkSession spark, String columns, GeneratedRows rows) {
    FlatMapFunction<Long, Row> onePart = part -> rows.generate(part.intValue(), PARTS);
    return spark
        .range(1, PARTS + 1, 1, PARTS)
        .flatMap(onePart, Encoders.row(StructType.fromDDL(columns)));
  }
}
