package aprd.compiler;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.StatementTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** An analysed source file. */
final class Unit {
  final Trees trees;
  final Elements elements;
  final Types types;
  final CompilationUnitTree tree;

  /** The classes that the file calls by their simple names. */
  final Set<TypeElement> namedClasses = new LinkedHashSet<>();

  private final Set<String> imports = new HashSet<>();

  Unit(JavacTask task, CompilationUnitTree tree) {
    this.trees = Trees.instance(task);
    this.elements = task.getElements();
    this.types = task.getTypes();
    this.tree = tree;
    imports.add("java.lang.*");
    imports.add(packageName() + ".*");
    for (ImportTree declaration : tree.getImports()) {
      imports.add(declaration.getQualifiedIdentifier().toString());
    }
    new TreePathScanner<Void, Void>() {
      @Override
      public Void visitIdentifier(IdentifierTree identifier, Void unused) {
        Element element = trees.getElement(getCurrentPath());
        if (element instanceof TypeElement && isNameable((TypeElement) element)) {
          namedClasses.add((TypeElement) element);
        }
        return null;
      }
    }.scan(tree, null);
  }

  String packageName() {
    return tree.getPackageName() == null ? "" : tree.getPackageName().toString();
  }

  /** The outermost statement or expression that starts at {@code position}. */
  TreePath pathAt(int position) {
    SourcePositions positions = trees.getSourcePositions();
    TreePath[] found = {null};
    new TreePathScanner<Void, Void>() {
      @Override
      public Void scan(Tree node, Void unused) {
        if (node == null || found[0] != null) {
          return null;
        }
        boolean code = node instanceof StatementTree || node instanceof ExpressionTree;
        // An implicit super() shares its block's position, and has no end.
        if (code
            && positions.getStartPosition(tree, node) == position
            && positions.getEndPosition(tree, node) > position) {
          found[0] = new TreePath(getCurrentPath(), node);
          return null;
        }
        return super.scan(node, null);
      }
    }.scan(new TreePath(tree), null);
    if (found[0] == null) {
      throw new IllegalArgumentException("no statement or expression starts at " + position);
    }
    return found[0];
  }

  /** How this file can write a class without a new import or a package, or null. */
  String shortName(TypeElement type) {
    if (!isNameable(type)) {
      return null;
    }
    String qualified = type.getQualifiedName().toString();
    String container = qualified.substring(0, Math.max(qualified.lastIndexOf('.'), 0));
    if (namedClasses.contains(type)
        || imports.contains(qualified)
        || imports.contains(container + ".*")) {
      return type.getSimpleName().toString();
    }
    Element outer = type.getEnclosingElement();
    String outerName = outer instanceof TypeElement ? shortName((TypeElement) outer) : null;
    return outerName == null ? null : outerName + "." + type.getSimpleName();
  }

  private static boolean isNameable(TypeElement type) {
    return type.getNestingKind() == NestingKind.TOP_LEVEL
        || type.getNestingKind() == NestingKind.MEMBER;
  }
}
