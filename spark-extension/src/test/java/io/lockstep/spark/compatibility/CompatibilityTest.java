package io.lockstep.spark.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.xbean.asm9.ClassReader;
import org.apache.xbean.asm9.ClassVisitor;
import org.apache.xbean.asm9.ClassWriter;
import org.apache.xbean.asm9.MethodVisitor;
import org.apache.xbean.asm9.Opcodes;
import org.junit.jupiter.api.Test;

class CompatibilityTest {
  private static final String PLAN = "org/apache/spark/sql/execution/SparkPlan.class";

  @Test
  void theSparkOfThisBuildFits() {
    assertThat(problem("none", bytes -> bytes)).isEmpty();
  }

  @Test
  void anotherSparkOrScalaIsNamed() {
    assertThat(
            problem(
                    "spark-version-info.properties",
                    bytes -> "version=3.3.2".getBytes(StandardCharsets.UTF_8))
                .orElseThrow())
        .contains("Lockstep is off", "this is Spark 3.3.2", "Use the jar")
        .hasLineCount(1);
    assertThat(
            problem(
                    "library.properties",
                    bytes -> "version.number=2.11.12".getBytes(StandardCharsets.UTF_8))
                .orElseThrow())
        .contains("with Scala 2.11.12");
  }

  @Test
  void aForkThatLacksAMethodIsFound() {
    assertThat(problem(PLAN, bytes -> fork(bytes, "executeColumnar", 0)).orElseThrow())
        .contains("internals", "it lacks", "executeColumnar")
        .hasLineCount(1);
  }

  @Test
  void aForkWithAnotherAbstractMethodIsFound() {
    assertThat(
            problem(PLAN, bytes -> fork(bytes, "executeTail", Opcodes.ACC_ABSTRACT)).orElseThrow())
        .contains("it expects", "executeTailOfFork");
  }

  @Test
  void anOlderHadoopThatLacksAClassIsFound() {
    String lacking = "org/apache/hadoop/fs/FSDataInputStream";
    ClassLoader older =
        new ClassLoader(CompatibilityTest.class.getClassLoader()) {
          @Override
          public URL getResource(String name) {
            return name.equals(lacking + ".class") ? null : super.getResource(name);
          }
        };
    assertThat(Compatibility.problem("io.lockstep.spark.LockstepExtensions", older).orElseThrow())
        .contains("it lacks " + lacking);
  }

  /** The class with one method renamed, and with further modifiers on it. */
  private static byte[] fork(byte[] original, String method, int modifiers) {
    ClassWriter writer = new ClassWriter(0);
    new ClassReader(original)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access,
                  String name,
                  String descriptor,
                  String signature,
                  String[] exceptions) {
                return name.equals(method)
                    ? super.visitMethod(
                        access | modifiers, name + "OfFork", descriptor, signature, exceptions)
                    : super.visitMethod(access, name, descriptor, signature, exceptions);
              }
            },
            ClassReader.SKIP_CODE);
    return writer.toByteArray();
  }

  private static Optional<String> problem(String resource, UnaryOperator<byte[]> change) {
    ClassLoader changed =
        new ClassLoader(CompatibilityTest.class.getClassLoader()) {
          @Override
          public InputStream getResourceAsStream(String name) {
            if (!name.equals(resource)) {
              return super.getResourceAsStream(name);
            }
            try (InputStream in = super.getResourceAsStream(name)) {
              return new ByteArrayInputStream(change.apply(in.readAllBytes()));
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          }
        };
    return Compatibility.problem("io.lockstep.spark.LockstepExtensions", changed);
  }
}
