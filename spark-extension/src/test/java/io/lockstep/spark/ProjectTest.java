package io.lockstep.spark;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.lockstep.spark.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProjectTest {
  /** Each may import only those before it. */
  private static final List<String> PACKAGES =
      List.of(
          "compatibility",
          "shim",
          "table",
          "settings",
          "columns",
          "formula",
          "rows",
          "sort",
          "scan",
          "shuffle",
          "join",
          "totals",
          "exec",
          "plan",
          "explain");

  @Test
  void importsPointOneWay() {
    JavaClasses classes =
        new ClassFileImporter()
            .withImportOption(location -> !location.contains("test-classes"))
            .importPackages("io.lockstep");
    slices().matching("io.lockstep.kernels.(*)..").should().beFreeOfCycles().check(classes);
    for (int i = 0; i < PACKAGES.size() - 1; i++) {
      String[] later =
          PACKAGES.stream().skip(i + 1).map(ProjectTest::pattern).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage(pattern(PACKAGES.get(i)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(later)
          .check(classes);
    }
  }

  /** Run with -Dsettings.write=true to write the page. */
  @Test
  void settingsPageIsGeneratedFromTheDeclarations() throws IOException {
    StringBuilder page =
        new StringBuilder(
            """
            # Settings

            None is needed. Set them with `--conf`, `SET` or `spark.conf.set`; a change applies to the next query.

            | Setting | Default | Values | Meaning |
            |---|---|---|---|
            """);
    for (Setting<?> setting : Setting.ALL) {
      page.append(
          "| `%s` | `%s` | %s | %s |\n"
              .formatted(
                  setting.name(), setting.byDefault(), setting.allowed(), setting.meaning()));
    }
    page.append(
        "\nThis page is generated from `Setting.java`: `mvn verify -Dsettings.write=true` rewrites it.\n");
    Path path = Path.of("..", "docs", "settings.md");
    if (Boolean.getBoolean("settings.write")) {
      Files.writeString(path, page);
    }
    assertThat(path).hasContent(page.toString());
  }

  private static String pattern(String name) {
    return "io.lockstep.spark." + name + "..";
  }
}
