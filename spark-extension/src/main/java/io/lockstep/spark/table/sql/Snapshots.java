package io.lockstep.spark.table.sql;

import io.lockstep.spark.shim.Scala;
import io.lockstep.spark.shim.TableCatalogs;
import io.lockstep.spark.shim.TablePlans;
import io.lockstep.spark.table.format.DataFile;
import io.lockstep.spark.table.read.ManifestIndex;
import io.lockstep.spark.table.read.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.catalog.CatalogColumnStat;
import org.apache.spark.sql.catalyst.catalog.CatalogStatistics;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.PythonUDF;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.Option;
import scala.math.BigInt;

/**
 * Pins each table of a query to its version, which no refresh then moves, and gives the planner the
 * bytes and rows of the partitions that the query reads.
 */
public final class Snapshots extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    if (ManifestIndex.of(plan).isPresent()) {
      return pin((LogicalRelation) plan, List.of());
    }
    if (plan instanceof Filter filter && ManifestIndex.of(filter.child()).isPresent()) {
      LogicalPlan pinned = pin((LogicalRelation) filter.child(), conjuncts(filter.condition()));
      return new Filter(filter.condition(), pinned);
    }
    return plan.mapChildren(this::apply);
  }

  private LogicalPlan pin(LogicalRelation node, List<Expression> filters) {
    HadoopFsRelation relation = (HadoopFsRelation) node.relation();
    ManifestIndex index = (ManifestIndex) relation.location();
    List<DataFile> files =
        index.partitions(onPartitions(filters, node, relation)).stream()
            .flatMap(partition -> partition.files().stream())
            .toList();
    HadoopFsRelation pinned =
        relation.copy(
            index.pinned(DataFile.bytes(files)),
            relation.partitionSchema(),
            relation.dataSchema(),
            relation.bucketSpec(),
            relation.fileFormat(),
            relation.options(),
            relation.sparkSession());
    // A row count reaches the planner only through a catalog entry, and only with these settings.
    Optional<CatalogTable> entry = Scala.optional(node.catalogTable());
    if (entry.isEmpty() && (conf().cboEnabled() || conf().planStatsEnabled())) {
      entry = Optional.of(TableCatalogs.standIn(Table.FORMAT, index.folder().root().toString()));
    }
    return TablePlans.withRelation(
        node, pinned, entry.map(table -> withStatistics(table, pinned.sizeInBytes(), files)));
  }

  private static CatalogTable withStatistics(CatalogTable table, long bytes, List<DataFile> files) {
    CatalogStatistics statistics =
        new CatalogStatistics(
            BigInt.apply(bytes),
            Option.apply(BigInt.apply(DataFile.rows(files))),
            table.stats().isDefined()
                ? table.stats().get().colStats()
                : Scala.map(Map.<String, CatalogColumnStat>of()));
    return TableCatalogs.describing(
        table, table.schema(), Scala.list(table.partitionColumnNames()), Optional.of(statistics));
  }

  /** The filters that the scan will apply to partitions, as far as they can be evaluated now. */
  private static List<Expression> onPartitions(
      List<Expression> filters, LogicalRelation node, HadoopFsRelation relation) {
    List<String> columns = List.of(relation.partitionSchema().fieldNames());
    List<Expression> usable =
        filters.stream()
            .takeWhile(Expression::deterministic)
            .filter(filter -> !SubqueryExpression.hasSubquery(filter))
            .filter(filter -> !filter.exists(part -> part instanceof PythonUDF))
            .toList();
    return Scala.list(
            DataSourceStrategy$.MODULE$.normalizeExprs(Scala.seq(usable), Scala.seq(node.output())))
        .stream()
        .filter(filter -> filter.references().nonEmpty())
        .filter(filter -> filter.references().forall(column -> columns.contains(column.name())))
        .toList();
  }

  private static List<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.of(and.left(), and.right()).flatMap(side -> conjuncts(side).stream()).toList()
        : List.of(condition);
  }
}
