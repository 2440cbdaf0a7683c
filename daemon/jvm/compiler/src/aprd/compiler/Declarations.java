package aprd.compiler;

import java.util.Locale;
import java.util.StringJoiner;
import javax.lang.model.element.NestingKind;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.IntersectionType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.type.WildcardType;

/** Writes a type as source code that is valid anywhere in its class. */
final class Declarations {
  private Declarations() {}

  /** Null for a type that only its own method can name, such as a local class. */
  static String of(TypeMirror type) {
    switch (type.getKind()) {
      case ARRAY:
        String element = of(((ArrayType) type).getComponentType());
        return element == null ? null : element + "[]";
      case DECLARED:
        return declared((DeclaredType) type);
      case TYPEVAR:
        return isCapture(type)
            ? of(((TypeVariable) type).getUpperBound())
            : ((TypeVariable) type).asElement().getSimpleName().toString();
      case INTERSECTION:
        return of(((IntersectionType) type).getBounds().get(0));
      case UNION:
        return "java.lang.Throwable";
      default:
        return type.getKind().isPrimitive() ? type.getKind().name().toLowerCase(Locale.ROOT) : null;
    }
  }

  private static String declared(DeclaredType type) {
    TypeElement element = (TypeElement) type.asElement();
    if (element.getNestingKind() == NestingKind.LOCAL
        || element.getNestingKind() == NestingKind.ANONYMOUS) {
      return null;
    }
    TypeMirror outer = type.getEnclosingType();
    String outerName = outer instanceof DeclaredType ? of(outer) : null;
    String name =
        outerName != null && outerName.contains("<")
            ? outerName + "." + element.getSimpleName()
            : element.getQualifiedName().toString();
    StringJoiner arguments = new StringJoiner(", ", "<", ">").setEmptyValue("");
    type.getTypeArguments().forEach(argument -> arguments.add(argument(argument)));
    return name + arguments;
  }

  private static String argument(TypeMirror type) {
    if (isCapture(type)) {
      return "?";
    }
    if (!(type instanceof WildcardType)) {
      return orWildcard("", type);
    }
    WildcardType wildcard = (WildcardType) type;
    return wildcard.getSuperBound() != null
        ? orWildcard("? super ", wildcard.getSuperBound())
        : orWildcard("? extends ", wildcard.getExtendsBound());
  }

  private static String orWildcard(String prefix, TypeMirror type) {
    String written = type == null ? null : of(type);
    return written == null ? "?" : prefix + written;
  }

  private static boolean isCapture(TypeMirror type) {
    return type instanceof TypeVariable
        && ((TypeVariable) type).asElement().getSimpleName().toString().startsWith("<");
  }
}
