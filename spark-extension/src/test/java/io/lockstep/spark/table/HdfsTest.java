package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

class HdfsTest extends TableTestBase {
  @Test
  void aTableLivesItsWholeLifeOnHdfs() throws Exception {
    Configuration conf = new Configuration();
    conf.set("dfs.namenode.rpc-bind-host", "127.0.0.1");
    conf.set("dfs.namenode.http-bind-host", "127.0.0.1");
    try (MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf, folder.toFile()).build()) {
      path = hdfs.getURI() + "/tables/my café";
      appendAtOnce(6);
      assertRows(load(), rows(0, 60));
      assertThat(manifest().version()).isEqualTo(6);

      Dataset<Row> stale = load();
      call("compact", ", 3");
      assertFails(() -> writer(stale, "overwrite").save(path), "CommitConflictException");
      assertFails(
          () -> writer(load().where("raise_error('boom') is null"), "overwrite").save(path),
          "boom");
      spark.sql(
          "INSERT OVERWRITE lockstep.`%1$s` SELECT * FROM lockstep.`%1$s` WHERE k < 30"
              .formatted(path));
      assertRows(stale, rows(0, 60));

      assertThat(call("vacuum", ", INTERVAL 0 DAYS")).hasSize(15);
      assertThat(hdfs.getFileSystem().rename(new Path(path), new Path("/moved"))).isTrue();
      path = hdfs.getURI() + "/moved";
      assertRows(load(), rows(0, 30));
      assertSound();
    }
  }
}
