package aprd.junit4;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Surefire's groups: the ends of categories' names, with AND, OR, NOT and parentheses. */
final class CategoryExpression {
  private static final Pattern TOKEN = Pattern.compile("&&?|\\|\\|?|[!()]|[^\\s&|!()]+");

  private final Deque<String> tokens = new ArrayDeque<>();
  private final Set<String> categories;

  private CategoryExpression(String expression, Set<String> categories) {
    this.categories = categories;
    for (Matcher found = TOKEN.matcher(expression); found.find(); ) {
      tokens.add(found.group());
    }
  }

  static boolean holds(String expression, Set<String> categories) {
    return new CategoryExpression(expression, categories).any();
  }

  private boolean any() {
    boolean holds = all();
    while (takes("(?i)\\|+|or")) {
      holds |= all();
    }
    return holds;
  }

  private boolean all() {
    boolean holds = one();
    while (takes("(?i)&+|and")) {
      holds &= one();
    }
    return holds;
  }

  private boolean one() {
    if (takes("(?i)!|not")) {
      return !one();
    }
    if (takes("\\(")) {
      return any() & takes("\\)");
    }
    String name = tokens.isEmpty() ? "()" : tokens.remove().replaceFirst("\\.class$", "");
    String ending = ".*" + Pattern.quote(name).replace("*", "\\E.*\\Q");
    return categories.stream().anyMatch(category -> category.matches(ending));
  }

  private boolean takes(String pattern) {
    return !tokens.isEmpty() && tokens.peek().matches(pattern) && tokens.remove() != null;
  }
}
