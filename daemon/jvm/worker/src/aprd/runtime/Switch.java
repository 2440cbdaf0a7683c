package aprd.runtime;

import java.util.BitSet;

/** Chooses which of the variants compiled into a class takes effect. */
public final class Switch {
  /** Zero is the original code. */
  public static int variant;

  /** The other variants of a candidate that changes several places. */
  public static BitSet also = new BitSet();

  private Switch() {}

  public static boolean on(int id) {
    return variant == id || also.get(id);
  }
}
