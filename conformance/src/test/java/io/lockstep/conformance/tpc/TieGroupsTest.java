package io.lockstep.conformance.tpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.lockstep.conformance.tpc.TieGroups.SortedRow;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class TieGroupsTest {
  /** Under LIMIT 3, of rows that are sorted by their first letter. */
  private final TieGroups groups =
      TieGroups.covering(
          3,
          Stream.of("a1", "a2", "b1", "b2", "c1")
              .map(row -> new SortedRow(cell(row), cell(row.substring(0, 1))))
              .iterator());

  @Test
  void tiedRowsMaySwapAndTheLimitMayCutTheirGroupAnywhere() {
    assertThat(groups.firstMisfit(rows("a2", "a1", "b2"))).isEmpty();
  }

  @Test
  void rowsOutOfOrderRepeatedOrBeyondTheLimitDoNotFit() {
    assertThat(groups.firstMisfit(rows("a1", "b1", "a2"))).isPresent();
    assertThat(groups.firstMisfit(rows("a1", "a1", "b1"))).isPresent();
    assertThat(groups.firstMisfit(rows("a1", "a2", "c1"))).isPresent();
  }

  @Test
  void onlyFloatingPointValuesMayDifferAndOnlyByRounding() {
    assertThat(cell(0.1 + 0.2).matches(cell(0.3))).isTrue();
    assertThat(cell(0.300001).matches(cell(0.3))).isFalse();
    assertThat(cell("1000000000000.01").matches(cell("1000000000000.02"))).isFalse();
  }

  private static List<Cells> rows(String... rows) {
    return Stream.of(rows).map(TieGroupsTest::cell).toList();
  }

  private static Cells cell(Object value) {
    return new Cells(List.of(value));
  }
}
