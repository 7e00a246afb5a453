package io.lockstep.spark.scan.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class FileBuffersTest {
  private static final int LENGTH = 100_000;

  private final FileBuffers buffers = new FileBuffers();
  private final byte[] array = buffers.atLeast(new byte[] {1, 2}, LENGTH, 2);

  @Test
  void theNextFileGetsTheArraysOfOneThatCanNoLongerBeRead() {
    assertThat(array).startsWith(1, 2);
    buffers.use();
    buffers.close();
    assertThat(nextFilesArray()).isSameAs(array);
    assertThatThrownBy(buffers::use).hasMessage("The file is closed.");
  }

  @Test
  void arraysThatAnotherThreadMayBeFillingAreNotPassedOn() {
    onAnotherThread(buffers::use);
    buffers.close();
    assertThat(nextFilesArray()).isNotSameAs(array);
  }

  @Test
  void arraysAreNotTakenFromTheirReaderByAnotherThread() {
    onAnotherThread(buffers::close);
    assertThat(nextFilesArray()).isNotSameAs(array);
  }

  private static void onAnotherThread(Runnable work) {
    CompletableFuture.runAsync(work, task -> new Thread(task).start()).join();
  }

  private static byte[] nextFilesArray() {
    return new FileBuffers().atLeast(new byte[0], LENGTH, 0);
  }
}
