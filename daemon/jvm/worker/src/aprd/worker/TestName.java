package aprd.worker;

/** How a test is selected again, and the names that reports know it by. */
public final class TestName {
  final String id;
  final String className;
  final String method;
  final String display;

  public TestName(String id, String className, String method, String display) {
    this.id = id;
    this.className = className;
    this.method = method;
    this.display = display;
  }
}
