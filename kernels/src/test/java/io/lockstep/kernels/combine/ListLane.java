package io.lockstep.kernels.combine;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import io.lockstep.kernels.keys.SampleKeys;
import io.lockstep.kernels.merge.Lane;
import java.util.HashSet;
import java.util.List;

/** A lane over a list, which builds its window afresh at each move. */
final class ListLane implements Lane {
  private final List<Long> values;
  private final SampleKeys form;
  private final Keys keys;
  private final int batchRows;
  private int start;
  private int end;
  private int recordedStart = -1;
  private int recordedEnd;
  private int furthest;

  ListLane(List<Long> values, SampleKeys form, int batchRows) {
    this.values = values;
    this.form = form;
    this.keys = form.of(List.of());
    this.batchRows = batchRows;
  }

  /** The number in the whole lane of a position in the window. */
  int rowAt(int position) {
    assertThat(position).isLessThan(size());
    return position < 0 ? -1 : start + position;
  }

  @Override
  public Keys keys() {
    return keys;
  }

  @Override
  public int size() {
    return end - start;
  }

  @Override
  public boolean hasRoom(int from) {
    return size() - from <= batchRows;
  }

  @Override
  public boolean advance(int dropped) {
    int before = end;
    move(start + dropped, Math.min(values.size(), end + batchRows));
    assertThat(size()).isLessThanOrEqualTo(2 * batchRows);
    return end > before;
  }

  @Override
  public void record(int from) {
    assertThat(end).as("an earlier recording is fully replayed").isEqualTo(furthest);
    recordedStart = start + from;
    recordedEnd = end;
  }

  @Override
  public void rewind() {
    assertThat(recordedStart).isNotNegative();
    move(recordedStart, recordedEnd);
  }

  @Override
  public void stopRecording() {
    recordedStart = -1;
  }

  private void move(int newStart, int newEnd) {
    start = newStart;
    end = newEnd;
    furthest = Math.max(furthest, end);
    List<Long> window = values.subList(start, end);
    form.wrap(keys, window);
    if (keys instanceof LongKeys longs
        && end % 2 == 0
        && new HashSet<>(window).size() == window.size()) {
      longs.declareDistinct();
    }
  }
}
