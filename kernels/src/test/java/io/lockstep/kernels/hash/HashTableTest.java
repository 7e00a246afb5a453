package io.lockstep.kernels.hash;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lockstep.kernels.keys.Keys;
import io.lockstep.kernels.keys.LongKeys;
import io.lockstep.kernels.keys.SampleKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashTableTest {
  private static final Executor NEW_THREADS = work -> new Thread(work).start();

  @Property(tries = 600, seed = "6")
  void findsEachRunWhateverTheHash(@ForAll SampleKeys form, @ForAll long seed) {
    Random random = new Random(seed);
    int spread = random.nextInt(6);
    List<Long> stored = SampleKeys.draw(random, spread, random.nextInt(400));
    long constant = random.nextLong();
    KeyHash hash =
        random.nextBoolean()
            ? KeyHash.STANDARD
            : (keys, from, to, out) -> Arrays.fill(out, constant);
    HashTable table =
        new TableBuilder(form.of(stored), stored.size(), hash, Workers.CALLER, new SpareArrays())
            .build();
    assertFinds(table, stored, form, SampleKeys.draw(random, spread, 1 + random.nextInt(1500)));
  }

  /** No key is compared here, so its home, tag and print must tell it from every other. */
  @Property(tries = 60, seed = "8")
  void hashesThatDifferOnlyInTheBitsThatAPrintLacksAreToldApart(@ForAll long seed) {
    Random random = new Random(seed);
    int highBits = 1 + random.nextInt(14);
    long low = random.nextLong() >>> highBits;
    List<Long> alike =
        LongStream.range(0, 1 << highBits).map(high -> high << -highBits | low).boxed().toList();
    List<Long> stored =
        new ArrayList<>(
            alike.stream().filter(key -> random.nextInt(64) < 1 + (seed & 31)).limit(500).toList());
    // Neighbours of the first fill its home and the groups after it, and push it far away.
    random.longs(random.nextInt(600), 0, 1L << 32).forEach(bits -> stored.add(0, low ^ bits));
    // One heavy key makes numbers wide, and leaves the other partitions as small as they can be.
    stored.addAll(Collections.nCopies(new int[] {0, 3000, 1 << 17}[random.nextInt(3)], ~low));
    KeyHash itself =
        new KeyHash() {
          @Override
          public void hash(Keys keys, int from, int to, long[] out) {
            System.arraycopy(((LongKeys) keys).values(), from, out, 0, to - from);
          }

          @Override
          public boolean identifies(Keys keys) {
            return true;
          }
        };
    HashTable table =
        new TableBuilder(
                SampleKeys.LONGS.of(stored),
                stored.size(),
                itself,
                Workers.CALLER,
                new SpareArrays())
            .build();
    assertFinds(table, stored, SampleKeys.LONGS, alike);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void tableIsTheSameOnAnyNumberOfThreads(boolean unique) {
    List<Long> drawn = SampleKeys.draw(new Random(1), 1, 150_000);
    List<Long> stored = unique ? drawn.stream().distinct().toList() : drawn;
    Keys keys = SampleKeys.LONGS.of(stored);
    HashTable alone = HashTable.build(keys, stored.size(), Workers.CALLER);
    assertThat(alone.groups.partitions).isGreaterThan(3);
    assertThat(alone.runs == null).isEqualTo(unique);
    assertFinds(alone, stored, SampleKeys.LONGS, SampleKeys.draw(new Random(2), 1, 150_000));
    for (int threads : new int[] {2, 3, 16}) {
      HashTable shared =
          HashTable.build(keys, stored.size(), new Workers(NEW_THREADS, threads, () -> {}));
      assertThat(Arrays.equals(shared.groups.words, alone.groups.words)).isTrue();
      assertThat(IntStream.range(0, stored.size()))
          .allMatch(place -> shared.rowAt(place) == alone.rowAt(place));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 511, 512, 70_001, 99_999})
  void oneRepeatInTheLastRowIsFound(int repeated) {
    List<Long> stored = new ArrayList<>(new Random(3).longs(100_000).boxed().toList());
    stored.add(stored.get(repeated));
    HashTable table = HashTable.build(SampleKeys.LONGS.of(stored), stored.size(), Workers.CALLER);
    assertFinds(table, stored, SampleKeys.LONGS, stored);
  }

  @Test
  void tablesInTheArraysOfDiscardedOnesHoldOnlyTheirOwnKeys() {
    Random random = new Random(7);
    SpareArrays spares = new SpareArrays();
    Set<long[]> arrays = Collections.newSetFromMap(new IdentityHashMap<>());
    HashTable kept = HashTable.build(ascending(1000), 1000, Workers.CALLER, spares);
    for (int turn = 0; turn < 40; turn++) {
      List<Long> stored = random.longs(800 + random.nextInt(400), 0, 2000).boxed().toList();
      HashTable table =
          HashTable.build(SampleKeys.LONGS.of(stored), stored.size(), Workers.CALLER, spares);
      assertFinds(table, stored, SampleKeys.LONGS, LongStream.range(0, 2000).boxed().toList());
      arrays.add(table.groups.words);
      spares.discard(table);
    }
    assertThat(arrays.size()).isLessThan(30);
    List<Long> all = LongStream.range(0, 1000).boxed().toList();
    assertFinds(kept, all, SampleKeys.LONGS, all);
  }

  @Test
  void failureOnAHelperStopsTheBuild() {
    Thread caller = Thread.currentThread();
    Workers workers =
        new Workers(
            NEW_THREADS,
            2,
            () -> {
              if (Thread.currentThread() != caller) {
                throw new IllegalStateException("cancelled");
              }
            });
    assertThatThrownBy(() -> HashTable.build(ascending(100_000), 100_000, workers))
        .hasRootCauseMessage("cancelled");
  }

  @Test
  @EnabledIfSystemProperty(
      named = "hash.huge",
      matches = "true",
      disabledReason = "needs a 7 GB heap")
  void tableOfOverTwoGigabytesIsRight() {
    int rows = 140_000_000;
    HashTable table = HashTable.build(ascending(rows), rows, new Workers(NEW_THREADS, 2, () -> {}));
    assertThat(table.bytes()).isGreaterThan(Integer.MAX_VALUE);
    List<Long> sought = LongStream.range(0, 300_000).map(i -> i * 499).boxed().toList();
    int[] first = new int[sought.size()];
    new Probe().find(table, SampleKeys.LONGS.of(sought), first.length, first);
    assertThat(first)
        .isEqualTo(sought.stream().mapToInt(key -> key < rows ? key.intValue() : -1).toArray());
  }

  private static Keys ascending(int rows) {
    LongKeys keys = new LongKeys();
    keys.wrap(LongStream.range(0, rows).toArray(), new byte[0], false);
    return keys;
  }

  private static void assertFinds(
      HashTable table, List<Long> stored, SampleKeys form, List<Long> sought) {
    Map<Long, List<Integer>> runs = new HashMap<>();
    for (int row = 0; row < stored.size(); row++) {
      runs.computeIfAbsent(stored.get(row), key -> new ArrayList<>()).add(row);
    }
    runs.remove(null);
    int[] first = new int[sought.size()];
    new Probe().find(table, form.of(sought), first.length, first);
    List<List<Integer>> found =
        Arrays.stream(first)
            .mapToObj(place ->
                IntStream.range(place, place < 0 ? place : table.runEnd(place))
                    .mapToObj(table::rowAt)
                    .toList())
            .toList();
    assertThat(found)
        .isEqualTo(sought.stream().map(key -> runs.getOrDefault(key, List.of())).toList());
    assertThat(IntStream.range(0, stored.size()).map(table::rowAt).distinct().count())
        .isEqualTo(stored.size());
  }
}
