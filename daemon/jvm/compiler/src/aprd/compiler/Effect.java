package aprd.compiler;

/** What calling a method may do, from the mildest to the worst. */
enum Effect {
  NONE,
  /** It writes to memory that may well be its own; the debugger looks at what it really does. */
  MAYBE_IMPURE,
  /** It writes to objects that it was given, which is harmless if its caller has just made them. */
  MUTATES,
  /** It reaches static state, the world outside, or code that cannot be seen. */
  ESCAPES;

  Effect worst(Effect other) {
    return compareTo(other) >= 0 ? this : other;
  }
}
