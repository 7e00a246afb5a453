package io.lockstep.spark.shim;

import org.apache.spark.sql.ExtendedExplainGenerator;

/** What Spark calls for a section of explain output. */
public interface ExplainProvider extends ExtendedExplainGenerator {}
