package aprd.runtime;

import java.util.BitSet;

/** Chooses which of the variants compiled into a class takes effect. */
public final class Switch {
  private static int variant;

  /** The other variants of a candidate that changes several places. */
  private static BitSet also = new BitSet();

  private Switch() {}

  /** With no position, the original code runs. */
  public static void set(int[] positions) {
    variant = positions.length == 0 ? 0 : positions[0];
    also = new BitSet();
    for (int i = 1; i < positions.length; i++) {
      also.set(positions[i]);
    }
  }

  public static boolean on(int id) {
    return variant == id || also.get(id);
  }
}
