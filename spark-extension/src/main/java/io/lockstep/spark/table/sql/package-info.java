/**
 * What the extension adds to SQL: paths as table names, inserts, catalog tables and the maintenance
 * functions.
 */
@NullMarked
package io.lockstep.spark.table.sql;

import org.jspecify.annotations.NullMarked;
