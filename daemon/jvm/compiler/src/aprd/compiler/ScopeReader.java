package aprd.compiler;

import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Scope;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.ElementFilter;

/** Lists the names that are in scope at a site. */
final class ScopeReader {
  private static final String[] EVERYDAY_CLASSES = {
    "Math", "Character", "Double", "Float", "Integer", "Long", "Boolean"
  };
  private static final int MAX_PACKAGE_CLASSES = 8;
  private static final int MAX_PACKAGE_SIZE = 200;

  private final Unit unit;
  private final TreePath site;
  private final Scope scope;
  private final SiteScope siteScope = new SiteScope();
  private final TypeTable table;
  private final Set<String> variableNames = new HashSet<>();

  ScopeReader(Unit unit, int position, Purity purity, InstrumentedClasses projectClasses) {
    this.unit = unit;
    site = unit.pathAt(position);
    scope = unit.trees.getScope(site);
    table = new TypeTable(unit, scope, purity, projectClasses, siteScope.types);
  }

  SiteScope read() {
    readLocals();
    readEnclosingClasses();
    readStaticImports();
    List<SiteScope.Member> starts = new ArrayList<>(siteScope.roots);
    readStatics();
    table.expand(starts);
    return siteScope;
  }

  private void readLocals() {
    TypeElement own = scope.getEnclosingClass();
    for (Scope level = scope;
        level != null && level.getEnclosingClass() != null;
        level = level.getEnclosingScope()) {
      for (Element element : level.getLocalElements()) {
        String name = element.getSimpleName().toString();
        if (element instanceof VariableElement
            && !element.getKind().isField()
            && !name.isEmpty()
            && variableNames.add(name)) {
          boolean captured = !level.getEnclosingClass().equals(own);
          boolean parameter = element.getKind() == ElementKind.PARAMETER;
          addLocal(element, captured ? "captured" : parameter ? "parameter" : "local");
        }
      }
    }
  }

  private void addLocal(Element element, String kind) {
    SiteScope.Member local = table.variable(element.getSimpleName(), element.asType(), kind);
    local.declaration = Declarations.of(element.asType());
    if (local.declaration != null) {
      siteScope.roots.add(local);
    }
  }

  /** Inner names hide outer ones, and a static member or class hides every instance around it. */
  private void readEnclosingClasses() {
    boolean isStatic = false;
    boolean innermost = true;
    Set<String> hiddenMethods = new HashSet<>();
    Tree member = site.getLeaf();
    for (TreePath path = site.getParentPath(); path != null; path = path.getParentPath()) {
      if (path.getLeaf() instanceof ClassTree) {
        TypeElement type = (TypeElement) unit.trees.getElement(path);
        isStatic |= isStatic(member);
        if (innermost) {
          readTypeParameters(member);
          if (!isStatic) {
            siteScope.roots.add(table.variable("this", type.asType(), "this"));
          }
        }
        addRoots(table.members((DeclaredType) type.asType(), true, !isStatic), hiddenMethods);
        isStatic |= type.getModifiers().contains(Modifier.STATIC);
        innermost = false;
      }
      member = path.getLeaf();
    }
  }

  private void addRoots(List<SiteScope.Member> members, Set<String> hiddenMethods) {
    Set<String> methods = new HashSet<>();
    for (SiteScope.Member member : members) {
      if (member.parameters == null) {
        if (variableNames.add(member.name)) {
          siteScope.roots.add(member);
        } else if (member.kind.equals("field") && hiddenMethods.isEmpty()) {
          member.name = "this." + member.name;
          siteScope.roots.add(member);
        }
      } else if (!hiddenMethods.contains(member.name)) {
        methods.add(member.name);
        siteScope.roots.add(member);
      }
    }
    hiddenMethods.addAll(methods);
  }

  private void readTypeParameters(Tree member) {
    if (member instanceof MethodTree && !((MethodTree) member).getTypeParameters().isEmpty()) {
      siteScope.typeParameters =
          ((MethodTree) member)
              .getTypeParameters().stream()
                  .map(Object::toString)
                  .collect(Collectors.joining(", ", "<", ">"));
    }
  }

  private void readStaticImports() {
    for (ImportTree declaration : unit.tree.getImports()) {
      if (declaration.isStatic()) {
        MemberSelectTree imported = (MemberSelectTree) declaration.getQualifiedIdentifier();
        TypeElement type = unit.elements.getTypeElement(imported.getExpression().toString());
        String name = imported.getIdentifier().toString();
        if (type != null) {
          staticsOf(type).stream()
              .filter(member -> name.equals("*") || name.equals(member.name))
              .forEach(siteScope.roots::add);
        }
      }
    }
  }

  private void readStatics() {
    Set<TypeElement> classes = new LinkedHashSet<>(unit.namedClasses);
    for (String name : EVERYDAY_CLASSES) {
      classes.add(unit.elements.getTypeElement("java.lang." + name));
    }
    for (ImportTree declaration : unit.tree.getImports()) {
      classes.add(unit.elements.getTypeElement(declaration.getQualifiedIdentifier().toString()));
    }
    classes.addAll(packageUtilities());
    classes.remove(null);
    classes.remove(scope.getEnclosingClass());
    for (TypeElement type : classes) {
      SiteScope.Statics statics = new SiteScope.Statics();
      statics.name = unit.shortName(type);
      if (statics.name != null && unit.trees.isAccessible(scope, type)) {
        statics.members.addAll(staticsOf(type));
      }
      if (!statics.members.isEmpty()) {
        siteScope.statics.add(statics);
      }
    }
  }

  /** The package's classes with the most static members, which need no import. */
  private List<TypeElement> packageUtilities() {
    List<TypeElement> classes =
        ElementFilter.typesIn(
            unit.elements.getPackageOf(scope.getEnclosingClass()).getEnclosedElements());
    return classes.stream()
        .limit(MAX_PACKAGE_SIZE)
        .sorted(Comparator.comparingLong(type -> -countStatics(type)))
        .limit(MAX_PACKAGE_CLASSES)
        .collect(Collectors.toList());
  }

  private List<SiteScope.Member> staticsOf(TypeElement type) {
    return table.members((DeclaredType) erased(type), true, false);
  }

  private TypeMirror erased(TypeElement type) {
    return unit.types.erasure(type.asType());
  }

  private static long countStatics(TypeElement type) {
    return type.getEnclosedElements().stream()
        .filter(member -> member.getModifiers().contains(Modifier.STATIC))
        .count();
  }

  private static boolean isStatic(Tree member) {
    if (member instanceof MethodTree) {
      return ((MethodTree) member).getModifiers().getFlags().contains(Modifier.STATIC);
    }
    if (member instanceof VariableTree) {
      return ((VariableTree) member).getModifiers().getFlags().contains(Modifier.STATIC);
    }
    return member instanceof BlockTree && ((BlockTree) member).isStatic();
  }
}
