package io.lockstep.spark.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.spark.SparkLine;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

class FormatTest extends TableTestBase {
  /** Never regenerate this table: it stands for those that users have. */
  @Test
  void theTableOfFormatVersionOneOpensAndTakesAnAppend() throws IOException {
    FileUtils.copyDirectory(new File("src/test/resources/tables/format-1"), new File(path));
    assertThat(texts(load(stock, path)))
        .containsExactly(
            "café|1|9.50|null|2024-02-29",
            "café|2|0.25|null|null",
            "kiosk|3|12.00|gift|2024-02-29",
            "null|4|null|null|2024-03-01");
    assertThat(manifest().definition().key()).containsExactly("shop", "id");
    writer(load(), "append").save(path);
    assertThat(load().where("shop = 'kiosk' and id = 3").count()).isEqualTo(2);
    assertSound();
  }

  @Test
  void aMissingOrTruncatedFileIsNamed() throws IOException {
    keyed(rows(0, 10), 1).save(path);
    Path file = parquetFiles().get(0);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), 100));
    assertFails(() -> load().count(), file.getFileName().toString());
    Files.delete(file);
    assertFails(() -> load().count(), file.getFileName().toString(), SparkLine.missingFile());
  }

  @Test
  void aCorruptManifestStopsReadsWritesAndVacuums() throws IOException {
    keyed(rows(0, 10), 2).save(path);
    writer(rows(10, 20), "append").save(path);
    String json = Files.readString(manifestFile(2));
    for (String damaged :
        List.of(
            "",
            "null",
            "{}",
            json.substring(0, 200),
            json.replace("\"buckets\":2", "\"buckets\":4"))) {
      Files.writeString(manifestFile(2), damaged);
      String[] words = {manifestFile(2).toString(), "is corrupt"};
      assertRefused(this::load, words);
      assertRefused(() -> keyed(rows(0, 1), 2).mode("overwrite").save(path), words);
      assertRefused(() -> call("vacuum", ", '0 days'"), words);
    }
    Files.delete(manifestFile(2));
    assertRefused(this::load, manifestFile(2).toString(), "is missing");
    Files.delete(Path.of(path, "_lockstep", "latest"));
    assertRows(load(), rows(0, 10));
  }

  @Test
  void aNewerFormatAsksForAnUpgrade() throws IOException {
    keyed(rows(0, 10), 2).save(path);
    Files.writeString(manifestFile(1), "{\"files\": 7, \"formatVersion\": 2}");
    assertRefused(this::load, "format version 2", "Upgrade Lockstep");
    assertRefused(() -> keyed(rows(0, 1), 2).mode("overwrite").save(path), "Upgrade Lockstep");
  }

  @Test
  void aManifestCannotPointOutsideItsFolder() throws IOException {
    keyed(rows(0, 10), 1).save(path);
    String json = Files.readString(manifestFile(1));
    for (String start :
        List.of("../other/data/", "data/../../", folder + "/", "file:" + folder + "/")) {
      Files.writeString(manifestFile(1), json.replace("\"data/", "\"" + start));
      assertRefused(this::load, "inside the table's folder");
    }
  }

  @Test
  void aStaleOrTornHintStillLeadsToTheLatestVersion() throws IOException {
    keyed(rows(0, 10), 1).save(path);
    writer(rows(10, 20), "append").save(path);
    for (String hint : List.of("00000000000000000001.json\n", "0000", "")) {
      Files.writeString(Path.of(path, "_lockstep", "latest"), hint);
      assertThat(manifest().version()).isEqualTo(2);
    }
  }
}
