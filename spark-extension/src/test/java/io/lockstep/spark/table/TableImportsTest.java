package io.lockstep.spark.table;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass.Predicates;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class TableImportsTest {
  @Test
  void importsPointOneWayAndReachOnlyTheShims() {
    JavaClasses classes =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.lockstep.spark.table");
    slices().matching("io.lockstep.spark.(**)").should().beFreeOfCycles().check(classes);
    noClasses()
        .should()
        .dependOnClassesThat(
            Predicates.resideInAPackage("io.lockstep..")
                .and(Predicates.resideOutsideOfPackages("..spark.table..", "..spark.shim..")))
        .check(classes);
  }
}
