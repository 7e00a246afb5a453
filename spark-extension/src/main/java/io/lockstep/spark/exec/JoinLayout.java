package io.lockstep.spark.exec;

import io.lockstep.spark.columns.Limits;
import java.io.Serializable;
import java.util.List;

/**
 * How a join's children must be laid out, and what that makes true of its output. A part is one
 * column of the key, numbered in sort order.
 *
 * @param childKeys by child and part: the index of the key's expression in the node's list
 * @param hashedParts the parts that rows are partitioned on, in order
 * @param tasks the number of partitions, or 0 to leave it to Spark
 * @param outputKeys by part: the output columns that equal it in every row
 * @param unpadded the children that have a row in every output row
 */
public record JoinLayout(
    List<List<Integer>> childKeys,
    List<Integer> hashedParts,
    int tasks,
    List<List<Integer>> outputKeys,
    List<Integer> unpadded,
    Limits limits)
    implements Serializable {}
