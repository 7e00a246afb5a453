package io.lockstep.benchmarks.query;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockstep.examples.support.Options;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs {@link TimeEngine} in a new JVM. The JVM's options stay in the file {@code jvm.args}, so
 * that {@code java @jvm.args} starts the same JVM by hand.
 */
final class EngineLauncher {
  private final Path output;
  private final Path argumentFile;

  EngineLauncher(Path output) throws IOException {
    this.output = Files.createDirectories(output);
    List<String> options =
        new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
    options.addAll(List.of("-Xmx8g", "-classpath", System.getProperty("java.class.path")));
    argumentFile =
        Files.write(
            output.resolve("jvm.args"),
            options.stream().map(option -> '"' + option.replace("\\", "\\\\") + '"').toList());
  }

  /** The measurements that the engine completed: none, if its JVM died. */
  List<Measurement> measure(Engine engine) throws IOException, InterruptedException {
    Path results = output.resolve(engine.id() + ".json");
    Files.deleteIfExists(results);
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("@" + argumentFile);
    command.add("-Dworkloads.engines=" + engine.id());
    String extraOptions = Options.text("workloads.jvmOptions", "");
    if (!extraOptions.isEmpty()) {
      command.addAll(List.of(extraOptions.split("\\s+")));
    }
    command.addAll(List.of(TimeEngine.class.getName(), results.toString()));
    new ProcessBuilder(command).directory(output.toFile()).inheritIO().start().waitFor();
    return Files.exists(results)
        ? List.of(new ObjectMapper().readValue(results.toFile(), Measurement[].class))
        : List.of();
  }
}
