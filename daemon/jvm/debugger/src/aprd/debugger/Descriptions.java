package aprd.debugger;

import com.sun.jdi.ArrayReference;
import com.sun.jdi.CharValue;
import com.sun.jdi.ClassType;
import com.sun.jdi.Field;
import com.sun.jdi.IntegerValue;
import com.sun.jdi.LongValue;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.PrimitiveValue;
import com.sun.jdi.ReferenceType;
import com.sun.jdi.StringReference;
import com.sun.jdi.Value;
import java.math.BigDecimal;
import java.util.StringJoiner;

/**
 * Short descriptions of values, made from their fields: calling their methods could change them.
 */
final class Descriptions {
  private static final int MAX_TEXT = 60;
  private static final int MAX_PARTS = 5;

  private Descriptions() {}

  static String of(Value value) {
    return describe(value, true);
  }

  private static String describe(Value value, boolean open) {
    if (value instanceof StringReference) {
      String text = ((StringReference) value).value();
      return '"' + (text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text) + '"';
    }
    if (value instanceof CharValue) {
      return "'" + value + "'";
    }
    if (value instanceof ArrayReference) {
      return array((ArrayReference) value, open);
    }
    return value instanceof ObjectReference
        ? object((ObjectReference) value, open)
        : String.valueOf(value);
  }

  private static String array(ArrayReference array, boolean open) {
    int length = array.length();
    if (!open || length > MAX_PARTS) {
      return "an array of " + length;
    }
    StringJoiner elements = new StringJoiner(", ", "[", "]");
    for (int i = 0; i < length; i++) {
      elements.add(describe(array.getValue(i), false));
    }
    return elements.toString();
  }

  private static String object(ObjectReference object, boolean open) {
    ReferenceType type = object.referenceType();
    String name = type.name().substring(type.name().lastIndexOf('.') + 1);
    if (type instanceof ClassType && ((ClassType) type).isEnum()) {
      for (Field field : type.allFields()) {
        if (field.name().equals("name") && field.declaringType().name().equals("java.lang.Enum")) {
          return ((StringReference) object.getValue(field)).value();
        }
      }
    }
    if (type.name().startsWith("java.")) {
      if (field(object, "value") instanceof PrimitiveValue) {
        return describe(field(object, "value"), false);
      }
      Value digits = field(object, "intCompact");
      Value scale = field(object, "scale");
      // The least long says that the digits did not fit.
      if (digits instanceof LongValue
          && scale instanceof IntegerValue
          && ((LongValue) digits).value() != Long.MIN_VALUE) {
        return BigDecimal.valueOf(((LongValue) digits).value(), ((IntegerValue) scale).value())
            .toString();
      }
      Value size = field(object, "size");
      return size instanceof PrimitiveValue ? name + " of " + size : name;
    }
    StringJoiner parts = new StringJoiner(", ", name + "(", ")").setEmptyValue(name);
    type.fields().stream()
        .filter(field -> open && !field.isStatic() && !field.isSynthetic())
        .limit(MAX_PARTS)
        .forEach(field -> parts.add(field.name() + "=" + describe(object.getValue(field), false)));
    return parts.toString();
  }

  private static Value field(ObjectReference object, String name) {
    Field field = object.referenceType().fieldByName(name);
    return field == null ? null : object.getValue(field);
  }
}
