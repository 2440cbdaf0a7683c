package aprd.compiler;

import java.util.regex.Pattern;

/** The JDK's methods are judged by their contracts, since their code is full of private caches. */
final class JdkEffects {
  private static final Pattern VALUE_CLASS =
      Pattern.compile(
          "java/lang/(String|CharSequence|Character|Boolean|Byte|Short|Integer|Long|Float|Double"
              + "|Number|Math|StrictMath|Enum|Comparable|Record|reflect/Modifier)"
              + "|java/math/.*|java/time/.*|java/net/URI|java/nio/charset/Charset"
              + "|java/util/(Objects|Optional.*|Locale|UUID|Comparator|Currency|regex/Pattern"
              + "|stream/Collectors|concurrent/TimeUnit)");
  private static final Pattern NOT_A_VALUE =
      Pattern.compile("random.*|now|set[A-Z].*|sleep|timed.*|wait|notify.*|intern");
  private static final Pattern QUERY_CLASS =
      Pattern.compile(
          "java/lang/(Object|Class|Iterable|Throwable|Package|.*(Exception|Error|StringBuilder)"
              + "|StringBuffer|StackTraceElement|reflect/.*|annotation/.*)"
              + "|java/util/(?!Scanner|Timer|function/|logging/|prefs/|zip/|jar/).*|java/text/.*"
              + "|java/nio/(\\w*Buffer|file/Path)|java/io/File");
  private static final Pattern QUERY =
      Pattern.compile(
          "(is|has|can|contains|peek|first|last|ceiling|floor|higher|lower)([A-Z].*)?"
              + "|get(?!And)[A-Z].*|\\w+Value|size|length|count|capacity|remaining|limit|exists"
              + "|equals|deepEquals|hashCode|toString|compareTo|compare|charAt|codePointAt"
              + "|indexOf|lastIndexOf|substring|subSequence|subList|startsWith|endsWith"
              + "|before|after|keySet|values|entrySet|iterator|listIterator|stream|toArray|clone"
              + "|asList|copyOf|copyOfRange|binarySearch|of|empty.*|singleton.*|unmodifiable.*"
              + "|min|max|cardinality|intersects|cast|annotationType|groupCount");
  private static final Pattern IN_MEMORY =
      Pattern.compile(
          "java/lang/(Abstract)?String(Builder|Buffer)|java/lang/reflect/Array|java/text/.*"
              + "|java/util/(\\w+(\\$\\w+)?|regex/.*|stream/.*|concurrent/atomic/.*)");

  private JdkEffects() {}

  static boolean covers(String owner) {
    return owner.startsWith("java/") || owner.startsWith("[");
  }

  /** Whether a name promises a query, for methods whose code cannot be seen. */
  static boolean namesAQuery(String name) {
    return QUERY.matcher(name).matches();
  }

  static Effect of(String owner, String name, String descriptor) {
    if (owner.startsWith("[")) {
      return Effect.NONE;
    }
    if (owner.equals("java/lang/System")) {
      return name.equals("arraycopy")
          ? Effect.MUTATES
          : name.matches("identityHashCode|lineSeparator") ? Effect.NONE : Effect.ESCAPES;
    }
    if (NOT_A_VALUE.matcher(name).matches() && !IN_MEMORY.matcher(owner).matches()) {
      return Effect.ESCAPES;
    }
    if (VALUE_CLASS.matcher(owner).matches()) {
      boolean plain = name.equals("<init>") || !descriptor.endsWith(")V");
      return NOT_A_VALUE.matcher(name).matches()
          ? Effect.ESCAPES
          : plain ? Effect.NONE : Effect.MUTATES;
    }
    if (!QUERY_CLASS.matcher(owner).matches() || name.equals("setDefault")) {
      return Effect.ESCAPES;
    }
    boolean lookUp = name.equals("get") && !owner.matches(".*(Buffer|Future|Task)");
    boolean getter = namesAQuery(name) && !descriptor.endsWith(")V");
    boolean consumes =
        (owner.endsWith("Buffer") && owner.startsWith("java/nio") && name.startsWith("get"))
            || owner.startsWith("java/util/stream/");
    if (name.equals("<init>") || ((lookUp || getter) && !consumes)) {
      return Effect.NONE;
    }
    return IN_MEMORY.matcher(owner).matches() ? Effect.MUTATES : Effect.ESCAPES;
  }
}
