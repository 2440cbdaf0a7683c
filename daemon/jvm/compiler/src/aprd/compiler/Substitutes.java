package aprd.compiler;

import com.sun.source.tree.ExpressionStatementTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.tree.MemberReferenceTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;

/** For one stretch of source: the type of each expression, and what else would fit in its place. */
final class Substitutes {
  private static final int MAX_NESTING = 3;

  private final Unit unit;
  private final SourcePositions positions;
  private final int from;
  private final int to;
  private final Found found = new Found();
  private Surroundings around;

  static final class Found {
    /** Each one's text is the name of a type. */
    final List<Span> types = new ArrayList<>();

    final List<Span> substitutes = new ArrayList<>();

    /** The variables and getters in scope, with their types. */
    final Map<String, String> values = new LinkedHashMap<>();

    /** What can be read of the project's types that occur, as {@code Type::method}. */
    final Map<String, String> accessors = new LinkedHashMap<>();

    /** The constants of each enum that occurs. */
    final Map<String, List<String>> constants = new LinkedHashMap<>();
  }

  static final class Span {
    long start;
    long end;
    String kind;

    /** A substitute may hold {@code §}, which stands for the text that it replaces. */
    String text;
  }

  Substitutes(Unit unit, int from, int to) {
    this.unit = unit;
    this.positions = unit.trees.getSourcePositions();
    this.from = from;
    this.to = to;
  }

  Found find() {
    new TreePathScanner<Void, Void>() {
      @Override
      public Void scan(Tree node, Void unused) {
        if (node == null || end(node) <= from || start(node) >= to) {
          return null;
        }
        if (node instanceof ExpressionTree && start(node) >= from && end(node) <= to) {
          visit(new TreePath(getCurrentPath(), node));
        }
        return super.scan(node, null);
      }
    }.scan(new TreePath(unit.tree), null);
    return found;
  }

  private void visit(TreePath path) {
    Tree node = path.getLeaf();
    TypeMirror type = unit.trees.getTypeMirror(path);
    Element element = unit.trees.getElement(path);
    boolean isName = node instanceof IdentifierTree || node instanceof MemberSelectTree;
    if (type == null || (isName && !(element instanceof VariableElement))) {
      return;
    }
    if (around == null) {
      around = new Surroundings(unit, path);
      around.values().forEach((name, own) -> found.values.put(name, own.toString()));
    }
    describe(type, 0);
    found.types.add(span(start(node), end(node), "type", type.toString()));
    if (node instanceof MemberReferenceTree && element instanceof ExecutableElement) {
      otherReferences(path, (ExecutableElement) element);
    } else if (node instanceof MethodInvocationTree && element instanceof ExecutableElement) {
      otherMethods(path, (ExecutableElement) element, type);
    } else if (node instanceof NewClassTree && element instanceof ExecutableElement) {
      otherConstructors(path, (ExecutableElement) element, type);
    } else if (node instanceof MemberSelectTree) {
      otherFields(path, element, type);
    }
    boolean isValue = isName || node instanceof MethodInvocationTree;
    if (!isDiscarded(path) && (isValue || node instanceof LiteralTree)) {
      TypeMirror wanted = wanted(path, type);
      around.valuesFor(wanted).forEach((name, kind) -> add(start(node), end(node), kind, name));
      if (isValue) {
        calls(node, type, wanted);
      }
    }
  }

  private void describe(TypeMirror type, int depth) {
    if (type.getKind() != TypeKind.DECLARED || depth > MAX_NESTING) {
      return;
    }
    ((DeclaredType) type).getTypeArguments().forEach(argument -> describe(argument, depth + 1));
    List<String> constants = new ArrayList<>();
    for (Element member : unit.types.asElement(type).getEnclosedElements()) {
      if (member.getKind() == ElementKind.ENUM_CONSTANT) {
        constants.add(member.getSimpleName().toString());
      }
    }
    if (!constants.isEmpty()) {
      found.constants.put(type.toString(), constants);
    }
    for (ExecutableElement method : around.accessorsOf(type)) {
      String name = unit.types.erasure(type) + "::" + method.getSimpleName();
      found.accessors.put(name, method.getReturnType().toString());
    }
  }

  /** An argument may be anything that its parameter takes, unless that is anything at all. */
  private TypeMirror wanted(TreePath path, TypeMirror own) {
    Element called = unit.trees.getElement(path.getParentPath());
    int index = arguments(path.getParentPath().getLeaf()).indexOf(path.getLeaf());
    if (index < 0 || !(called instanceof ExecutableElement)) {
      return own;
    }
    ExecutableElement method = (ExecutableElement) called;
    if (method.isVarArgs() && index >= method.getParameters().size() - 1) {
      return own;
    }
    TypeMirror declared = unit.types.erasure(method.getParameters().get(index).asType());
    return declared.toString().equals("java.lang.Object") ? own : declared;
  }

  private void calls(Tree node, TypeMirror type, TypeMirror wanted) {
    for (ExecutableElement helper : around.ownMethods()) {
      if (around.takes(helper, Collections.singletonList(type)) && around.gives(helper, wanted)) {
        add(start(node), end(node), "call", helper.getSimpleName() + "(§)");
      }
    }
    for (ExecutableElement method : around.methodsOf(type)) {
      if (method.getParameters().isEmpty() && !isStatic(method) && around.gives(method, wanted)) {
        add(start(node), end(node), "call", "§." + method.getSimpleName() + "()");
      } else if (isArithmetic(method, type)) {
        for (String value : around.valuesFor(type).keySet()) {
          add(start(node), end(node), "operand", "§." + method.getSimpleName() + "(" + value + ")");
        }
      }
    }
  }

  /** What an operator is to a number, such a method is to an amount or a duration. */
  private boolean isArithmetic(ExecutableElement method, TypeMirror type) {
    return method.getSimpleName().toString().matches("plus|minus|add|subtract|multiply|min|max")
        && !isStatic(method)
        && method.getParameters().size() == 1
        && unit.types.isSameType(method.getParameters().get(0).asType(), type)
        && unit.types.isSameType(method.getReturnType(), type);
  }

  private void otherFields(TreePath path, Element field, TypeMirror type) {
    MemberSelectTree select = (MemberSelectTree) path.getLeaf();
    for (VariableElement other : around.fieldsOf(typeOf(path, select.getExpression()))) {
      if (isStatic(other) == isStatic(field) && around.fits(other.asType(), type)) {
        rename(select, field, other, "variable");
      }
    }
  }

  private void otherReferences(TreePath path, ExecutableElement method) {
    MemberReferenceTree reference = (MemberReferenceTree) path.getLeaf();
    for (ExecutableElement other :
        around.methodsOf(typeOf(path, reference.getQualifierExpression()))) {
      if (other.getParameters().size() == method.getParameters().size()) {
        rename(reference, method, other, "method");
      }
    }
  }

  private void otherMethods(TreePath path, ExecutableElement method, TypeMirror type) {
    ExpressionTree select = ((MethodInvocationTree) path.getLeaf()).getMethodSelect();
    ExpressionTree receiver =
        select instanceof MemberSelectTree ? ((MemberSelectTree) select).getExpression() : null;
    List<ExecutableElement> others =
        receiver == null ? around.ownMethods() : around.methodsOf(typeOf(path, receiver));
    List<TypeMirror> arguments = argumentTypes(path);
    for (ExecutableElement other : others) {
      boolean serves = isDiscarded(path) || isReceiver(path) || around.gives(other, type);
      if (other.getSimpleName().equals(method.getSimpleName())) {
        oneMoreArgument(path, other);
      } else if (serves && around.takes(other, arguments)) {
        rename(select, method, other, "method");
      }
    }
    if (receiver != null && arguments.isEmpty()) {
      // A helper may do with care what the call does plainly.
      List<TypeMirror> given = Collections.singletonList(typeOf(path, receiver));
      for (ExecutableElement helper : around.ownMethods()) {
        if (around.takes(helper, given) && around.gives(helper, type)) {
          String call = helper.getSimpleName() + "(" + receiver + ")";
          add(start(path.getLeaf()), end(path.getLeaf()), "method", call);
        }
      }
    }
  }

  private void otherConstructors(TreePath path, ExecutableElement constructor, TypeMirror type) {
    for (ExecutableElement other :
        around.constructorsOf((TypeElement) constructor.getEnclosingElement())) {
      oneMoreArgument(path, other);
    }
    NewClassTree creation = (NewClassTree) path.getLeaf();
    for (ExecutableElement factory : around.ownMethods()) {
      if (around.takes(factory, argumentTypes(path)) && around.gives(factory, type)) {
        add(start(creation), end(creation.getIdentifier()), "method", factory.getSimpleName());
      }
    }
  }

  private void oneMoreArgument(TreePath path, ExecutableElement overload) {
    List<? extends ExpressionTree> arguments = arguments(path.getLeaf());
    if (overload.getParameters().size() != arguments.size() + 1) {
      return;
    }
    for (int index = 0; index <= arguments.size(); index++) {
      TypeMirror missing = overload.getParameters().get(index).asType();
      List<TypeMirror> types = argumentTypes(path);
      types.add(index, unit.types.erasure(missing));
      if (around.takes(overload, types)) {
        for (String value : around.argumentsFor(missing)) {
          if (index < arguments.size()) {
            Tree next = arguments.get(index);
            add(start(next), end(next), "argument", value + ", §");
          } else {
            long closing = end(path.getLeaf()) - 1;
            add(closing, closing + 1, "argument", (index == 0 ? "" : ", ") + value + "§");
          }
        }
      }
    }
  }

  /** The name is at the end of {@code node}. */
  private void rename(Tree node, Element old, Element other, String kind) {
    add(end(node) - old.getSimpleName().length(), end(node), kind, other.getSimpleName());
  }

  private List<TypeMirror> argumentTypes(TreePath call) {
    List<TypeMirror> types = new ArrayList<>();
    arguments(call.getLeaf()).forEach(argument -> types.add(typeOf(call, argument)));
    return types;
  }

  private TypeMirror typeOf(TreePath parent, Tree node) {
    TypeMirror type = unit.trees.getTypeMirror(new TreePath(parent, node));
    return type == null ? unit.types.getNoType(TypeKind.NONE) : type;
  }

  private static List<? extends ExpressionTree> arguments(Tree call) {
    if (call instanceof MethodInvocationTree) {
      return ((MethodInvocationTree) call).getArguments();
    }
    return call instanceof NewClassTree
        ? ((NewClassTree) call).getArguments()
        : Collections.<ExpressionTree>emptyList();
  }

  private static boolean isDiscarded(TreePath path) {
    return path.getParentPath().getLeaf() instanceof ExpressionStatementTree;
  }

  private static boolean isReceiver(TreePath path) {
    return path.getParentPath().getLeaf() instanceof MemberSelectTree;
  }

  private static boolean isStatic(Element member) {
    return member.getModifiers().contains(Modifier.STATIC);
  }

  private void add(long start, long end, String kind, CharSequence text) {
    // What the compiler made up, such as the "new" of an enum's constant, has no place in the text.
    if (from <= start && start <= end && end <= to) {
      found.substitutes.add(span(start, end, kind, text.toString()));
    }
  }

  private static Span span(long start, long end, String kind, String text) {
    Span span = new Span();
    span.start = start;
    span.end = end;
    span.kind = kind;
    span.text = text;
    return span;
  }

  private long start(Tree node) {
    return positions.getStartPosition(unit.tree, node);
  }

  private long end(Tree node) {
    return positions.getEndPosition(unit.tree, node);
  }
}
