package aprd.runtime;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Watches one site: it forces the site's condition at chosen hits, and records what a batch of
 * predicates gives there. The site reads {@code hit(wanted() && (pause() || aprd$probe(locals)))},
 * so either the debugger or the inserted call runs the same compiled predicates.
 */
public final class Probe {
  private static final long FUEL_PER_PREDICATE = 5_000;
  private static final ThreadLocal<Row> CURRENT = new ThreadLocal<>();
  private static final Row UNRECORDED = new Row(0);

  private static Plan plan = new Plan();
  private static final BitSet forcedHits = new BitSet();
  private static final BitSet skipped = new BitSet();
  private static List<Row> rows = new ArrayList<>();
  private static boolean typesLoaded;

  // The debugger reads and sets these by name.
  private static int hits;
  private static int from;
  private static int to;
  private static int firstMaybeImpure;
  private static boolean inspect;
  private static boolean singly;

  private Probe() {}

  /** What to do at the site during one run. */
  public static final class Plan {
    public boolean forceAll;
    public int[] forced = {};
    public int predicates;

    /** Predicates from this one on may have side effects, which the debugger checks. */
    public int firstMaybeImpure;

    public int[] skipped = {};

    /** Hits are recorded at the start of a test, near its expected end, and where forced. */
    public int recordFirst;

    public int recordFrom = Integer.MAX_VALUE;
    public boolean debugger;

    /** The debugger records values and looks for side effects. */
    public boolean inspect;

    /** It looks after each such predicate, not only after them all. */
    public boolean singly;
  }

  /** One hit. Values are '0', '1', or 'x' for one that throws. */
  public static final class Row {
    public final char[] values;
    public int hit;
    public boolean forced;
    public char original = 'x';
    private boolean evaluating;
    private boolean evaluated;
    private long savedBudget;

    Row(int predicates) {
      values = new char[predicates];
      Arrays.fill(values, 'x');
    }
  }

  public static synchronized void follow(Plan next) {
    plan = next;
    forcedHits.clear();
    Arrays.stream(next.forced).forEach(forcedHits::set);
    skipped.clear();
    Arrays.stream(next.skipped).forEach(skipped::set);
    from = 0;
    to = next.predicates;
    firstMaybeImpure = next.firstMaybeImpure;
    inspect = next.inspect;
    singly = next.singly;
    typesLoaded = false;
    reset();
  }

  public static synchronized int hits() {
    return hits;
  }

  /** Ends a test, and returns its rows. */
  public static synchronized List<Row> reset() {
    List<Row> finished = rows;
    rows = new ArrayList<>();
    hits = 0;
    return finished;
  }

  /** Whether the predicates are to be evaluated at this hit. */
  public static synchronized boolean wanted() {
    if (current().evaluating) {
      return false;
    }
    boolean nearEnd = hits >= plan.recordFrom && hits - plan.recordFrom < 2 * plan.recordFirst;
    boolean wanted = hits < plan.recordFirst || nearEnd || forcedHits.get(hits);
    CURRENT.set(wanted ? new Row(plan.predicates) : UNRECORDED);
    return wanted;
  }

  /** Offers this hit to the debugger, and says whether it evaluated the predicates. */
  public static boolean pause() {
    if (plan.debugger) {
      loadParameterTypes();
      breakpoint();
    }
    return current().evaluated;
  }

  /** Counts a hit, and says whether it is forced. */
  public static synchronized boolean hit(boolean recorded) {
    Row row = current();
    if (row.evaluating) {
      return false;
    }
    boolean forced = plan.forceAll || forcedHits.get(hits);
    if (recorded) {
      row.hit = hits;
      row.forced = forced;
      rows.add(row);
    }
    if (hits < Integer.MAX_VALUE) {
      hits++;
    }
    return forced;
  }

  /** Taken before the site's own condition runs, since that may reach the site again. */
  public static Row current() {
    Row row = CURRENT.get();
    return row == null ? UNRECORDED : row;
  }

  /** Records the value of the site's own condition. */
  public static boolean saw(Row row, boolean original) {
    if (!row.evaluating) {
      row.original = original ? '1' : '0';
    }
    return original;
  }

  /** Starts an evaluation, and returns the first predicate or -1. */
  public static int first() {
    Row row = current();
    row.evaluating = true;
    row.savedBudget = Lines.lineBudget;
    return next(from - 1);
  }

  public static int next(int previous) {
    int predicate = skipped.nextClearBit(previous + 1);
    if (predicate < to) {
      Lines.lineBudget = FUEL_PER_PREDICATE;
      return predicate;
    }
    Row row = current();
    row.evaluating = false;
    row.evaluated = true;
    Lines.lineBudget = row.savedBudget;
    return -1;
  }

  public static void put(int predicate, boolean value) {
    current().values[predicate] = value ? '1' : '0';
  }

  public static void threw(int predicate, Throwable thrown) {
    // Once is enough to run out of memory, stack or lineBudget.
    if (thrown instanceof VirtualMachineError || thrown instanceof Lines.Stopped) {
      skipped.set(predicate);
    }
  }

  /** The debugger stops here. */
  private static void breakpoint() {}

  /** The debugger can call a method only when the types of its parameters are loaded. */
  private static void loadParameterTypes() {
    if (typesLoaded) {
      return;
    }
    typesLoaded = true;
    String site = new Throwable().getStackTrace()[2].getClassName();
    try {
      Class.forName(site, false, Thread.currentThread().getContextClassLoader())
          .getDeclaredMethods();
    } catch (ClassNotFoundException | LinkageError unavailable) {
      // The inserted call then takes the hits that the debugger cannot.
    }
  }
}
