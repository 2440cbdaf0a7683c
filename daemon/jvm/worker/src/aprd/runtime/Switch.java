package aprd.runtime;

/** Chooses which of the variants compiled into a class takes effect. */
public final class Switch {
  /** Zero is the original code. */
  public static int variant;

  private Switch() {}

  public static boolean on(int id) {
    return variant == id;
  }
}
