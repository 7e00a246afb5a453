package io.lockstep.benchmarks.query;

import io.lockstep.benchmarks.workload.Workload;
import java.util.List;
import java.util.Locale;

/** A bar for each workload: Lockstep's speed-up over the fastest peer. */
record Chart(Comparison comparison) {
  private static final int LEFT = 140;
  private static final int TOP = 44;
  private static final int ROW = 18;
  private static final int WIDTH = 720;
  private static final int ROOM_FOR_FIGURE = 50;

  String svg() {
    List<Workload> measured =
        comparison.workloads().stream()
            .filter(each -> !Double.isNaN(comparison.speedUp(each)))
            .toList();
    int most = (int) Math.ceil(measured.stream().mapToDouble(comparison::speedUp).max().orElse(1));
    int unit = (WIDTH - LEFT - ROOM_FOR_FIGURE) / most;
    int bottom = TOP + ROW * measured.size();
    StringBuilder shapes =
        new StringBuilder(
            text(LEFT, ROW, "start", "Lockstep's speed over that of the fastest peer"));
    for (int times = 1; times <= most; times++) {
      int x = LEFT + times * unit;
      shapes
          .append(text(x, TOP - 6, "middle", times + "x"))
          .append(box(x, TOP, 1, bottom - TOP, "#bbb"));
    }
    for (int row = 0; row < measured.size(); row++) {
      double speedUp = comparison.speedUp(measured.get(row));
      int y = TOP + row * ROW;
      int length = (int) (speedUp * unit);
      shapes
          .append(text(LEFT - 6, y + 12, "end", measured.get(row).name()))
          .append(box(LEFT, y + 2, length, ROW - 4, speedUp < 1 ? "#c65d21" : "#2a6fb0"))
          .append(
              text(
                  LEFT + length + 4,
                  y + 12,
                  "start",
                  String.format(Locale.ROOT, "%.1fx", speedUp)));
    }
    return """
    <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
    %s%s</svg>
    """
        .formatted(WIDTH, bottom + ROW, box(0, 0, WIDTH, bottom + ROW, "white"), shapes);
  }

  private static String text(int x, int y, String anchor, String text) {
    return "<text x='%d' y='%d' text-anchor='%s'>%s</text>\n".formatted(x, y, anchor, text);
  }

  private static String box(int x, int y, int width, int height, String colour) {
    return "<rect x='%d' y='%d' width='%d' height='%d' fill='%s'/>\n"
        .formatted(x, y, width, height, colour);
  }
}
