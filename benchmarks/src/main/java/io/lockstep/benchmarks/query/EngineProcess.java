package io.lockstep.benchmarks.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.lockstep.benchmarks.timing.Jvm;
import io.lockstep.benchmarks.workload.Workload;
import io.lockstep.examples.support.Options;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A JVM of its own that runs {@link TimeEngine}, and is idle between the workloads that it gets.
 */
final class EngineProcess {
  private final Process process;
  private final PrintStream requests;
  private final BufferedReader replies;

  /** Returns once the engine is ready, or has died. */
  EngineProcess(Engine engine, Path folder) throws IOException {
    List<String> command = new ArrayList<>(List.of(Jvm.executable()));
    command.addAll(Jvm.options());
    command.addAll(List.of("-Xmx8g", "-Dworkloads.engines=" + engine.id()));
    String extraOptions = Options.text("workloads.jvmOptions", "");
    if (!extraOptions.isEmpty()) {
      command.addAll(List.of(extraOptions.split("\\s+")));
    }
    command.add(TimeEngine.class.getName());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putIfAbsent("COMET_LOG_LEVEL", "ERROR");
    process = builder.start();
    requests = new PrintStream(process.getOutputStream(), true, UTF_8);
    replies = process.inputReader(UTF_8);
    nextReply();
  }

  /** Empty if the engine failed on the workload, or its JVM has died. */
  Optional<Measurement> measure(Workload workload) throws IOException {
    requests.println(workload.name());
    String reply = nextReply();
    return reply.isEmpty()
        ? Optional.empty()
        : Optional.of(new ObjectMapper().readValue(reply, Measurement.class));
  }

  void stop() throws IOException, InterruptedException {
    requests.close();
    nextReply();
    process.waitFor();
  }

  /** Passes on whatever else the JVM prints. */
  private String nextReply() throws IOException {
    for (String line = replies.readLine(); line != null; line = replies.readLine()) {
      if (line.startsWith(TimeEngine.REPLY)) {
        return line.substring(TimeEngine.REPLY.length());
      }
      System.out.println(line);
    }
    return "";
  }
}
