package aprd.compiler;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.Scope;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** The variables and methods within reach of an expression, with side effects or without. */
final class Surroundings {
  private static final Map<String, String> EVERYDAY_ARGUMENTS = new HashMap<>();

  static {
    EVERYDAY_ARGUMENTS.put("boolean", "true false");
    EVERYDAY_ARGUMENTS.put("int", "0 1 -1 2");
    EVERYDAY_ARGUMENTS.put("java.util.Locale", "Locale.ROOT");
    EVERYDAY_ARGUMENTS.put("java.nio.charset.Charset", "StandardCharsets.UTF_8");
    EVERYDAY_ARGUMENTS.put("java.math.RoundingMode", "RoundingMode.HALF_UP RoundingMode.HALF_EVEN");
  }

  private final Unit unit;
  private final Scope scope;
  private final Map<String, VariableElement> variables = new LinkedHashMap<>();
  private final Map<String, TypeMirror> values = new LinkedHashMap<>();
  private final List<ExecutableElement> ownMethods = new ArrayList<>();
  private final Map<Element, List<Element>> members = new HashMap<>();

  Surroundings(Unit unit, TreePath site) {
    this.unit = unit;
    scope = unit.trees.getScope(site);
    for (Scope level = scope;
        level != null && level.getEnclosingClass() != null;
        level = level.getEnclosingScope()) {
      for (Element local : level.getLocalElements()) {
        if (local instanceof VariableElement && !local.getKind().isField()) {
          variables.putIfAbsent(local.getSimpleName().toString(), (VariableElement) local);
        }
      }
    }
    ExecutableElement method = scope.getEnclosingMethod();
    boolean inStatic = method != null && isStatic(method);
    for (TreePath path = site; path != null; path = path.getParentPath()) {
      if (path.getLeaf() instanceof ClassTree) {
        Element type = unit.trees.getElement(path);
        addMembers(type.asType(), inStatic);
        inStatic |= isStatic(type);
      }
    }
  }

  private void addMembers(TypeMirror type, boolean onlyStatic) {
    for (VariableElement field : fieldsOf(type)) {
      String name = field.getSimpleName().toString();
      if ((isStatic(field) || !onlyStatic) && !name.equals("serialVersionUID")) {
        boolean hidden = variables.containsKey(name) && !isStatic(field);
        variables.putIfAbsent(hidden ? "this." + name : name, field);
      }
    }
    for (ExecutableElement method : methodsOf(type)) {
      if ((isStatic(method) || !onlyStatic) && !method.equals(scope.getEnclosingMethod())) {
        ownMethods.add(method);
      }
    }
  }

  List<ExecutableElement> ownMethods() {
    return ownMethods;
  }

  /** The variables, and what their getters and those of the own class give. */
  Map<String, TypeMirror> values() {
    if (values.isEmpty()) {
      variables.forEach(
          (name, variable) -> {
            values.put(name, variable.asType());
            if (!variable.getKind().isField() || !isStatic(variable)) {
              addGetters(name + ".", methodsOf(variable.asType()));
            }
            if (variable.asType().getKind() == TypeKind.ARRAY) {
              values.put(name + ".length", unit.types.getPrimitiveType(TypeKind.INT));
            }
          });
      addGetters("", ownMethods);
    }
    return values;
  }

  /** Those of a type, each with whether it is a variable or a getter. */
  Map<String, String> valuesFor(TypeMirror wanted) {
    Map<String, String> fitting = new LinkedHashMap<>();
    values()
        .forEach(
            (name, type) -> {
              boolean isVariable = variables.containsKey(name);
              if (fits(type, wanted) || (!isVariable && mayBe(type, wanted))) {
                fitting.put(name, isVariable ? "variable" : "getter");
              }
            });
    return fitting;
  }

  private void addGetters(String owner, List<ExecutableElement> methods) {
    for (ExecutableElement method : methods) {
      String name = method.getSimpleName().toString();
      boolean reads =
          name.matches("(get|is|has)[A-Z].*|size|length|remaining") || hasItsField(method);
      if (reads && method.getParameters().isEmpty() && isValue(method.getReturnType())) {
        values.put(owner + name + "()", method.getReturnType());
      }
    }
  }

  /** As a record's accessor has. */
  private static boolean hasItsField(ExecutableElement method) {
    return ElementFilter.fieldsIn(method.getEnclosingElement().getEnclosedElements()).stream()
        .anyMatch(field -> field.getSimpleName().equals(method.getSimpleName()));
  }

  /** The methods that give a value and take none, unless the type is the JDK's. */
  List<ExecutableElement> accessorsOf(TypeMirror type) {
    List<ExecutableElement> accessors = new ArrayList<>(methodsOf(type));
    accessors.removeIf(
        method ->
            isStatic(method)
                || !method.getParameters().isEmpty()
                || !isValue(method.getReturnType())
                || method.getEnclosingElement().toString().startsWith("java.")
                || method.getSimpleName().toString().matches("hashCode|toString"));
    return accessors;
  }

  List<String> argumentsFor(TypeMirror parameter) {
    List<String> values = new ArrayList<>();
    if (EVERYDAY_ARGUMENTS.containsKey(parameter.toString())) {
      Collections.addAll(values, EVERYDAY_ARGUMENTS.get(parameter.toString()).split(" "));
    }
    variables.forEach(
        (name, variable) -> {
          if (fits(variable.asType(), parameter)) {
            values.add(name);
          }
        });
    return values;
  }

  /** Stricter than javac about numbers: a character is no substitute for a count. */
  boolean fits(TypeMirror type, TypeMirror wanted) {
    if (!isValue(type) || !isValue(wanted)) {
      return false;
    }
    boolean mixes = (type.getKind() == TypeKind.CHAR) != (wanted.getKind() == TypeKind.CHAR);
    return !(mixes && type.getKind().isPrimitive() && wanted.getKind().isPrimitive())
        && unit.types.isAssignable(unit.types.erasure(type), unit.types.erasure(wanted));
  }

  /** What a generic method gives is for javac to say. */
  boolean gives(ExecutableElement method, TypeMirror wanted) {
    TypeMirror result = method.getReturnType();
    return fits(result, wanted) || mayBe(result, wanted);
  }

  private static boolean mayBe(TypeMirror type, TypeMirror wanted) {
    return type.getKind() == TypeKind.TYPEVAR && !wanted.getKind().isPrimitive();
  }

  boolean takes(ExecutableElement method, List<TypeMirror> arguments) {
    int count = method.getParameters().size();
    if (arguments.size() != count && !(method.isVarArgs() && arguments.size() > count)) {
      return false;
    }
    for (int index = 0; index < arguments.size(); index++) {
      TypeMirror argument = arguments.get(index);
      TypeMirror parameter = method.getParameters().get(Math.min(index, count - 1)).asType();
      boolean spread =
          method.isVarArgs()
              && index >= count - 1
              && fits(argument, ((ArrayType) parameter).getComponentType());
      boolean isNull = argument.getKind() == TypeKind.NULL && !parameter.getKind().isPrimitive();
      boolean isCodePoint =
          argument.getKind() == TypeKind.CHAR && parameter.getKind() == TypeKind.INT;
      if (!spread && !isNull && !isCodePoint && !fits(argument, parameter)) {
        return false;
      }
    }
    return true;
  }

  List<VariableElement> fieldsOf(TypeMirror type) {
    return ElementFilter.fieldsIn(membersOf(type));
  }

  List<ExecutableElement> methodsOf(TypeMirror type) {
    return ElementFilter.methodsIn(membersOf(type));
  }

  List<ExecutableElement> constructorsOf(TypeElement type) {
    return ElementFilter.constructorsIn(type.getEnclosedElements());
  }

  /** Without those of {@code Object}, which would have a candidate wait for ever. */
  private List<Element> membersOf(TypeMirror type) {
    TypeMirror erased = isValue(type) ? unit.types.erasure(type) : type;
    if (erased.getKind() != TypeKind.DECLARED) {
      return Collections.emptyList();
    }
    DeclaredType owner = (DeclaredType) erased;
    return members.computeIfAbsent(
        owner.asElement(),
        element -> {
          List<Element> usable =
              new ArrayList<>(unit.elements.getAllMembers((TypeElement) element));
          usable.removeIf(
              member ->
                  member.getEnclosingElement().toString().equals("java.lang.Object")
                      || !unit.trees.isAccessible(scope, member, owner));
          return usable;
        });
  }

  private static boolean isValue(TypeMirror type) {
    TypeKind kind = type.getKind();
    return kind.isPrimitive()
        || kind == TypeKind.DECLARED
        || kind == TypeKind.ARRAY
        || kind == TypeKind.TYPEVAR;
  }

  private static boolean isStatic(Element member) {
    return member.getModifiers().contains(Modifier.STATIC);
  }
}
