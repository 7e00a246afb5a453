package io.lockstep.spark.table.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;

class ColumnNamesTest {
  /** A catalog entry keeps a table's key in this spelling. */
  @Property
  void anyNamesSurviveBeingSpeltAndParsed(
      @ForAll @Size(min = 1, max = 4)
          List<
                  @StringLength(min = 1, max = 6) @Chars({'a', '1', ',', '`', ' ', '.', 'é', '\n'})
                  String>
              names) {
    assertThat(ColumnNames.parse("key", ColumnNames.spell(names))).isEqualTo(names);
  }
}
