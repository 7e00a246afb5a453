package io.lockstep.benchmarks.query;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockstep.benchmarks.timing.Jvm;
import io.lockstep.examples.support.Options;
import java.io.IOException;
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
    List<String> options = Jvm.options();
    options.add("-Xmx8g");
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
    command.add(Jvm.executable());
    command.add("@" + argumentFile);
    command.add("-Dworkloads.engines=" + engine.id());
    String extraOptions = Options.text("workloads.jvmOptions", "");
    if (!extraOptions.isEmpty()) {
      command.addAll(List.of(extraOptions.split("\\s+")));
    }
    command.addAll(List.of(TimeEngine.class.getName(), results.toString()));
    ProcessBuilder process = new ProcessBuilder(command).directory(output.toFile()).inheritIO();
    process.environment().putIfAbsent("COMET_LOG_LEVEL", "ERROR");
    process.start().waitFor();
    return Files.exists(results)
        ? List.of(new ObjectMapper().readValue(results.toFile(), Measurement[].class))
        : List.of();
  }
}
