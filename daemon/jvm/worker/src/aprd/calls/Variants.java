package aprd.calls;

import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The values to try in an argument's place. The same argument always gets the same list. */
final class Variants {
  private static final int MAX_OTHERS = 4;
  private static final int MAX_REMEMBERED = 100;
  private static final int MAX_NUMBERS_IN_A_TEXT = 3;
  private static final long DAY_MILLIS = 86_400_000;
  private static final String BEYOND_AN_INT = "9876543210";
  private static final Pattern DIGITS = Pattern.compile("\\d{1,9}");
  private static final Pattern SEPARATOR = Pattern.compile("[^\\p{L}\\p{N}]");
  private static final List<ChronoUnit> UNITS =
      Arrays.asList(
          ChronoUnit.MINUTES,
          ChronoUnit.HOURS,
          ChronoUnit.DAYS,
          ChronoUnit.WEEKS,
          ChronoUnit.MONTHS,
          ChronoUnit.YEARS);

  private final Literals literals;
  private final List<Object> seen = new ArrayList<>();

  Variants(Literals literals) {
    this.literals = literals;
  }

  /** An object that the test has had may stand in for another of its class. */
  void remember(Object value) {
    boolean isOwn = value != null && value.getClass().getClassLoader() != null;
    if (isOwn && seen.size() < MAX_REMEMBERED && seen.stream().noneMatch(one -> one == value)) {
      seen.add(value);
    }
  }

  /** {@code at} counts the receiver too. */
  List<Object> of(Site site, int at, Object value) {
    Class<?> boxed = site.type.wrap().parameterType(at);
    site.constants().forEach(this::remember);
    List<Object> all = new ArrayList<>();
    try {
      all.addAll(value == null ? Arrays.asList("", "a", 0, 0L, new ArrayList<>()) : near(value));
    } catch (RuntimeException noNeighbours) {
      // The end of a range, or a view that is out of date.
    }
    String place = site.label + " " + (at - site.receivers);
    for (String text : literals.passed.getOrDefault(place, Collections.emptyList())) {
      Object other = value == null ? null : parsedLike(value, text);
      if (other != null && !other.equals(value) && !all.contains(other)) {
        all.add(other);
      }
    }
    all.removeIf(one -> !boxed.isInstance(one));
    return all;
  }

  /** Reads a string, a number or a time back from what {@link Values} wrote. Null for all else. */
  private static Object parsedLike(Object model, String text) {
    try {
      if (model instanceof String) {
        return text.startsWith("\"") ? text.substring(1, text.length() - 1) : null;
      }
      if (model instanceof Number) {
        return like((Number) model, new BigDecimal(text));
      }
      return model instanceof Temporal || model instanceof Duration
          ? model.getClass().getMethod("parse", CharSequence.class).invoke(null, text)
          : null;
    } catch (ReflectiveOperationException | NumberFormatException ofAnOverload) {
      return null;
    }
  }

  private Collection<?> near(Object value) {
    Class<?> type = value.getClass();
    if (value instanceof Enum) {
      List<Object> others = new ArrayList<>();
      Collections.addAll(others, ((Enum<?>) value).getDeclaringClass().getEnumConstants());
      others.remove(value);
      return others;
    }
    if (type.isArray()) {
      return arrays(value);
    }
    if (type.getClassLoader() != null) {
      return seen.stream()
          .filter(other -> other != value && other.getClass() == type)
          .limit(MAX_OTHERS)
          .collect(Collectors.toList());
    }
    if (value instanceof Collection) {
      List<List<Object>> lists = lists(new ArrayList<>((Collection<?>) value));
      return value instanceof Set ? map(lists, LinkedHashSet::new) : lists;
    }
    if (value instanceof Map) {
      return maps((Map<?, ?>) value);
    }
    Set<Object> distinct = new LinkedHashSet<>(nearPlain(value));
    distinct.remove(value);
    return distinct;
  }

  private List<?> nearPlain(Object value) {
    if (value instanceof Boolean) {
      return Collections.singletonList(!(Boolean) value);
    }
    if (value instanceof Character) {
      char own = (Character) value;
      return Arrays.asList((char) (own + 1), (char) (own - 1), ' ', 'a', 'Z', '0', '\n');
    }
    if (value instanceof Number) {
      return numbers((Number) value);
    }
    if (value instanceof String) {
      return strings((String) value);
    }
    if (value instanceof Temporal) {
      return times((Temporal) value);
    }
    if (value instanceof Duration) {
      Duration own = (Duration) value;
      return Arrays.asList(
          own.plusMinutes(1),
          own.minusMinutes(1),
          own.plusSeconds(1),
          own.plusHours(1),
          own.plusDays(1),
          own.multipliedBy(2),
          own.dividedBy(2),
          Duration.ZERO);
    }
    if (value instanceof Date) {
      long own = ((Date) value).getTime();
      return Arrays.asList(
          new Date(own + DAY_MILLIS), new Date(own - DAY_MILLIS), new Date(own + 1));
    }
    return value instanceof Optional
        ? Collections.singletonList(Optional.empty())
        : Collections.emptyList();
  }

  /** None is far from the test's own or the code's, since a huge size would only fill the heap. */
  private List<Object> numbers(Number value) {
    BigDecimal own = new BigDecimal(value.toString());
    BigDecimal step = own.ulp().min(BigDecimal.ONE);
    List<BigDecimal> all = new ArrayList<>();
    Collections.addAll(all, own.add(step), own.subtract(step), own.add(BigDecimal.ONE));
    Collections.addAll(all, BigDecimal.ZERO, BigDecimal.ONE, BigDecimal.ONE.negate(), own.negate());
    Collections.addAll(
        all, own.add(own), own.add(BigDecimal.valueOf(7)), own.add(new BigDecimal("0.505")));
    all.add(own.divide(BigDecimal.valueOf(2), RoundingMode.DOWN));
    all.add(own.divide(BigDecimal.valueOf(3), RoundingMode.DOWN));
    for (double literal : literals.numbers) {
      BigDecimal bound = BigDecimal.valueOf(literal).stripTrailingZeros();
      bound = bound.setScale(Math.max(bound.scale(), own.scale()));
      Collections.addAll(all, bound, bound.add(step), bound.subtract(step));
    }
    return map(all, number -> like(value, number));
  }

  private static Object like(Number model, BigDecimal number) {
    if (model instanceof Integer) {
      return number.intValue();
    } else if (model instanceof Long) {
      return number.longValue();
    } else if (model instanceof Short) {
      return number.shortValue();
    } else if (model instanceof Byte) {
      return number.byteValue();
    } else if (model instanceof Double) {
      return number.doubleValue();
    } else if (model instanceof Float) {
      return number.floatValue();
    }
    return model instanceof BigInteger ? number.toBigInteger() : number;
  }

  private List<String> strings(String own) {
    List<String> all = new ArrayList<>();
    Collections.addAll(all, "", " ", " " + own, own + " ", own + "x", own + own);
    Collections.addAll(all, own.toUpperCase(Locale.ROOT), own.toLowerCase(Locale.ROOT));
    if (!own.isEmpty()) {
      int last = own.length() - 1;
      Collections.addAll(all, own.substring(1), own.substring(0, last), own.substring(0, 1));
    }
    Matcher separator = SEPARATOR.matcher(own);
    if (separator.find()) {
      String before = own.substring(0, separator.start());
      String after = own.substring(separator.end());
      String mark = separator.group();
      Collections.addAll(all, before, after, before + mark, before + mark + mark + after);
      Collections.addAll(all, own + mark + before, after + mark + before);
    }
    Matcher digits = DIGITS.matcher(own);
    for (int count = 0; count < MAX_NUMBERS_IN_A_TEXT && digits.find(); count++) {
      long number = Long.parseLong(digits.group());
      for (long other :
          new long[] {number + 1, Math.max(number - 1, 0), 0, number * 2, number / 3}) {
        String padded = String.format(Locale.ROOT, "%0" + digits.group().length() + "d", other);
        all.add(own.substring(0, digits.start()) + padded + own.substring(digits.end()));
      }
      all.add(own.substring(0, digits.start()) + BEYOND_AN_INT + own.substring(digits.end()));
    }
    all.addAll(literals.strings);
    return all;
  }

  private static List<Temporal> times(Temporal own) {
    List<Temporal> all = new ArrayList<>();
    for (ChronoUnit unit : UNITS) {
      for (int amount : new int[] {1, -1, 3, -2}) {
        try {
          all.add(own.plus(amount, unit));
        } catch (DateTimeException unsupported) {
          break;
        }
      }
    }
    return all;
  }

  private List<List<Object>> lists(List<Object> own) {
    List<List<Object>> all = new ArrayList<>();
    if (own.isEmpty()) {
      return all;
    }
    all.add(new ArrayList<>());
    List<Object> repeated = new ArrayList<>(own);
    repeated.add(own.get(0));
    all.add(repeated);
    if (own.size() > 1) {
      List<Object> reversed = new ArrayList<>(own);
      Collections.reverse(reversed);
      all.add(reversed);
      all.add(new ArrayList<>(own.subList(0, 1)));
      all.add(new ArrayList<>(own.subList(1, own.size())));
      all.add(new ArrayList<>(own.subList(0, own.size() - 1)));
    }
    for (int at : new LinkedHashSet<>(Arrays.asList(0, own.size() - 1))) {
      Object element = own.get(at);
      boolean isJdks = element != null && element.getClass().getClassLoader() == null;
      List<?> others = isJdks ? nearPlain(element) : Collections.emptyList();
      for (Object other : others.subList(0, Math.min(others.size(), 2 * MAX_OTHERS))) {
        List<Object> changed = new ArrayList<>(own);
        changed.set(at, other);
        all.add(changed);
      }
    }
    return all;
  }

  private List<Object> arrays(Object own) {
    List<Object> elements = new ArrayList<>();
    for (int index = 0; index < Array.getLength(own); index++) {
      elements.add(Array.get(own, index));
    }
    return map(
        lists(elements),
        list -> {
          Object array = Array.newInstance(own.getClass().getComponentType(), list.size());
          for (int index = 0; index < list.size(); index++) {
            Array.set(array, index, list.get(index));
          }
          return array;
        });
  }

  private static List<Object> maps(Map<?, ?> own) {
    List<Object> all = new ArrayList<>();
    for (Object key : own.keySet().stream().limit(MAX_OTHERS).toArray()) {
      Map<?, ?> without = new LinkedHashMap<>(own);
      without.remove(key);
      all.add(without);
    }
    if (own.size() > 1) {
      all.add(new LinkedHashMap<>());
    }
    return all;
  }

  private static <T> List<Object> map(List<T> items, Function<T, Object> change) {
    return items.stream().map(change).collect(Collectors.toList());
  }
}
