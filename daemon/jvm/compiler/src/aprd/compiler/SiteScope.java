package aprd.compiler;

import java.util.ArrayList;
import java.util.List;

/** All that a condition at one site may use. A type is an index into {@link #types}. */
final class SiteScope {
  /** Variables, methods and {@code this}: whatever needs no qualifier. */
  final List<Member> roots = new ArrayList<>();

  final List<Statics> statics = new ArrayList<>();
  final List<Type> types = new ArrayList<>();

  /** The enclosing method's own, such as {@code <T extends Number>}. */
  String typeParameters = "";

  static final class Member {
    String name;
    int type;

    /** parameter, local, captured, field, constant, method or this. */
    String kind;

    /** Null unless it is a method. */
    List<Integer> parameters;

    /** The bytecode did not prove the method free of side effects. */
    boolean maybeImpure;

    /** For parameters and locals, the type as source code. */
    String declaration;
  }

  static final class Statics {
    String name;
    final List<Member> members = new ArrayList<>();
  }

  static final class Type {
    String name;

    /** boolean, integer, character, real or object; a box has the kind of what it holds. */
    String kind;

    boolean nullable;

    /** For an array. */
    Integer element;

    final List<Member> members = new ArrayList<>();
    final List<Integer> assignableTo = new ArrayList<>();

    /** What {@code instanceof} may ask about. */
    final List<String> narrowings = new ArrayList<>();

    /** For an enum, such as {@code Colour.RED}. */
    final List<String> constants = new ArrayList<>();
  }
}
