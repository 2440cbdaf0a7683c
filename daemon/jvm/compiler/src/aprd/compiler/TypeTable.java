package aprd.compiler;

import com.sun.source.tree.Scope;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/** Numbers the types around a site, and lists the members that a condition there may use. */
final class TypeTable {
  private static final int CHAIN_DEPTH = 3;
  private static final int MAX_EXPANDED = 80;
  private static final int MAX_PARAMETERS = 3;
  private static final int MAX_NARROWINGS = 16;
  private static final List<String> EVERYDAY_NARROWINGS =
      Arrays.asList("java.lang.String", "java.lang.Number", "java.lang.Comparable");

  private final Unit unit;
  private final Scope scope;
  private final Purity purity;
  private final InstrumentedClasses projectClasses;
  private final List<SiteScope.Type> types;
  private final List<TypeMirror> mirrors = new ArrayList<>();
  private final Map<String, Integer> ids = new HashMap<>();
  private final Set<Integer> parameterTypes = new LinkedHashSet<>();

  TypeTable(
      Unit unit,
      Scope scope,
      Purity purity,
      InstrumentedClasses projectClasses,
      List<SiteScope.Type> types) {
    this.unit = unit;
    this.scope = scope;
    this.purity = purity;
    this.projectClasses = projectClasses;
    this.types = types;
    // Literals have these types, whatever else is in scope.
    for (TypeKind kind : TypeKind.values()) {
      if (kind.isPrimitive()) {
        id(unit.types.getPrimitiveType(kind));
      }
    }
    id(named("java.lang.String"));
  }

  SiteScope.Member variable(CharSequence name, TypeMirror type, String kind) {
    SiteScope.Member member = new SiteScope.Member();
    member.name = name.toString();
    member.type = id(type);
    member.kind = kind;
    return member;
  }

  /** Accessible fields, and methods that give a value and are not known to have side effects. */
  List<SiteScope.Member> members(DeclaredType owner, boolean statics, boolean instances) {
    List<SiteScope.Member> members = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    TypeElement ownerElement = (TypeElement) owner.asElement();
    for (Element element : unit.elements.getAllMembers(ownerElement)) {
      boolean isStatic = element.getModifiers().contains(Modifier.STATIC);
      boolean usable =
          (element.getKind().isField() || element.getKind() == ElementKind.METHOD)
              && (isStatic ? statics : instances)
              && !unit.elements.isDeprecated(element)
              && unit.trees.isAccessible(scope, element, owner);
      SiteScope.Member member = usable ? member(owner, element, isStatic) : null;
      if (member != null && seen.add(member.name + member.parameters)) {
        members.add(member);
      }
    }
    return members;
  }

  /** Fills in the types that chains from {@code starts} pass through, nearest first. */
  void expand(List<SiteScope.Member> starts) {
    Set<Integer> level = new LinkedHashSet<>();
    starts.stream().filter(start -> start.parameters == null).forEach(s -> level.add(s.type));
    starts.forEach(start -> level.add(start.type));
    Set<Integer> expanded = new HashSet<>();
    for (int depth = 0; depth < CHAIN_DEPTH; depth++) {
      List<Integer> current = new ArrayList<>(level);
      level.clear();
      for (int id : current) {
        if (expanded.size() < MAX_EXPANDED && expanded.add(id)) {
          expand(id);
          types.get(id).members.forEach(member -> level.add(member.type));
          if (types.get(id).element != null) {
            level.add(types.get(id).element);
          }
        }
      }
    }
    for (int from = 0; from < types.size(); from++) {
      for (int to : parameterTypes) {
        if (from == to || unit.types.isAssignable(mirrors.get(from), mirrors.get(to))) {
          types.get(from).assignableTo.add(to);
        }
      }
    }
  }

  private void expand(int id) {
    SiteScope.Type type = types.get(id);
    TypeMirror bound = upperBound(mirrors.get(id));
    if (bound.getKind() == TypeKind.ARRAY) {
      type.members.add(variable("length", unit.types.getPrimitiveType(TypeKind.INT), "field"));
    } else if (bound.getKind() == TypeKind.DECLARED) {
      TypeElement element = (TypeElement) ((DeclaredType) bound).asElement();
      type.members.addAll(members((DeclaredType) bound, false, true));
      addNarrowings(type, element);
      String name = unit.shortName(element);
      for (Element member : element.getEnclosedElements()) {
        if (member.getKind() == ElementKind.ENUM_CONSTANT && name != null) {
          type.constants.add(name + "." + member.getSimpleName());
        }
      }
    }
  }

  private void addNarrowings(SiteScope.Type type, TypeElement element) {
    Set<TypeElement> candidates = new LinkedHashSet<>(unit.namedClasses);
    List<String> names = new ArrayList<>(EVERYDAY_NARROWINGS);
    if (!element.getQualifiedName().contentEquals("java.lang.Object")) {
      names.addAll(projectClasses.descendants(unit.elements.getBinaryName(element).toString()));
    }
    names.stream()
        .limit(4L * MAX_NARROWINGS)
        .forEach(name -> candidates.add(unit.elements.getTypeElement(name.replace('$', '.'))));
    candidates.remove(null);
    candidates.remove(element);
    TypeMirror wide = unit.types.erasure(element.asType());
    for (TypeElement candidate : candidates) {
      String name = unit.shortName(candidate);
      if (name != null
          && type.narrowings.size() < 4 * MAX_NARROWINGS
          && candidate.getKind() != ElementKind.ANNOTATION_TYPE
          && unit.types.isSubtype(unit.types.erasure(candidate.asType()), wide)
          && unit.trees.isAccessible(scope, candidate)) {
        type.narrowings.add(name);
      }
    }
  }

  private SiteScope.Member member(DeclaredType owner, Element element, boolean isStatic) {
    TypeMirror type = isStatic ? element.asType() : unit.types.asMemberOf(owner, element);
    if (element.getKind().isField()) {
      boolean constant = isStatic && element.getModifiers().contains(Modifier.FINAL);
      return variable(element.getSimpleName(), type, constant ? "constant" : "field");
    }
    ExecutableElement declared = (ExecutableElement) element;
    if (declared.getReturnType().getKind() == TypeKind.VOID
        || declared.getParameters().size() > MAX_PARAMETERS
        || declared.getThrownTypes().stream().anyMatch(this::isChecked)) {
      return null;
    }
    Effect effect = purity.of(unit, (TypeElement) owner.asElement(), declared);
    if (effect.compareTo(Effect.MAYBE_IMPURE) > 0) {
      return null;
    }
    // Erasure stands in for inference; javac has the last word when the predicate is compiled.
    boolean generic = !declared.getTypeParameters().isEmpty();
    ExecutableType signature = (ExecutableType) (generic ? unit.types.erasure(type) : type);
    SiteScope.Member method =
        variable(element.getSimpleName(), signature.getReturnType(), "method");
    method.maybeImpure = effect == Effect.MAYBE_IMPURE;
    method.parameters = new ArrayList<>();
    signature.getParameterTypes().forEach(parameter -> method.parameters.add(id(parameter)));
    parameterTypes.addAll(method.parameters);
    return method;
  }

  private boolean isChecked(TypeMirror thrown) {
    return !unit.types.isSubtype(thrown, named("java.lang.RuntimeException"))
        && !unit.types.isSubtype(thrown, named("java.lang.Error"));
  }

  private int id(TypeMirror given) {
    TypeMirror type = given.getKind() == TypeKind.WILDCARD ? upperBound(given) : given;
    String written = Declarations.of(type);
    String name = written == null ? type.toString() : written;
    Integer known = ids.get(name);
    if (known != null) {
      return known;
    }
    int id = types.size();
    SiteScope.Type entry = new SiteScope.Type();
    ids.put(name, id);
    types.add(entry);
    mirrors.add(type);
    entry.name = name;
    entry.nullable = !type.getKind().isPrimitive();
    entry.kind = kind(name);
    if (type.getKind() == TypeKind.ARRAY) {
      entry.element = id(((ArrayType) type).getComponentType());
    }
    return id;
  }

  private TypeMirror upperBound(TypeMirror type) {
    switch (type.getKind()) {
      case TYPEVAR:
        return upperBound(((TypeVariable) type).getUpperBound());
      case WILDCARD:
        TypeMirror bound = ((WildcardType) type).getExtendsBound();
        return bound == null ? named("java.lang.Object") : upperBound(bound);
      case INTERSECTION:
      case UNION:
        return unit.types.erasure(type);
      default:
        return type;
    }
  }

  private TypeMirror named(String name) {
    return unit.elements.getTypeElement(name).asType();
  }

  private static String kind(String name) {
    switch (name) {
      case "boolean":
      case "java.lang.Boolean":
        return "boolean";
      case "char":
      case "java.lang.Character":
        return "character";
      case "byte":
      case "short":
      case "int":
      case "long":
      case "java.lang.Byte":
      case "java.lang.Short":
      case "java.lang.Integer":
      case "java.lang.Long":
        return "integer";
      case "float":
      case "double":
      case "java.lang.Float":
      case "java.lang.Double":
        return "real";
      default:
        return "object";
    }
  }
}
