package gradus.mutation;

import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** The operators that change what a method returns. None replaces a constant with itself. */
final class Returns implements Opcodes {
    private static final String BOOLEAN = "java/lang/Boolean";
    private static final String STRING = "java/lang/String";
    private static final String COLLECTIONS = "java/util/Collections";
    private static final String STREAM = "java/util/stream/Stream";
    private static final Map<String, Type> BOXES = Map.of("java/lang/Integer", Type.INT_TYPE,
        "java/lang/Short", Type.SHORT_TYPE, "java/lang/Character", Type.CHAR_TYPE, "java/lang/Long", Type.LONG_TYPE,
        "java/lang/Float", Type.FLOAT_TYPE, "java/lang/Double", Type.DOUBLE_TYPE);

    private record Factory(String owner, String name, String product) {
    }

    private static final Factory LIST = new Factory(COLLECTIONS, "emptyList", "java/util/List");
    private static final Map<String, Factory> FACTORIES = Map.of(
        "java/util/List", LIST, "java/util/Collection", LIST, "java/lang/Iterable", LIST,
        "java/util/Set", new Factory(COLLECTIONS, "emptySet", "java/util/Set"),
        "java/util/Map", new Factory(COLLECTIONS, "emptyMap", "java/util/Map"),
        "java/util/Optional", new Factory("java/util/Optional", "empty", "java/util/Optional"),
        STREAM, new Factory(STREAM, "empty", STREAM));

    private Returns() {
    }

    static Change zero(Code code, int at) {
        Type type = code.returnType();
        if (!returnsValue(code, at) || code.opcode(at) == ARETURN || type.getSort() == Type.BOOLEAN
            || isZero(code, at - 1)) {
            return null;
        }
        String zero = code.opcode(at) == FRETURN ? "0.0f" : code.opcode(at) == DRETURN ? "0.0d" : "0";
        return replace(code, type.getClassName() + " return with " + zero).zero(type).then(code.opcode(at));
    }

    static Change truth(Code code, int at, boolean value) {
        int constant = value ? ICONST_1 : ICONST_0;
        if (code.opcode(at) == IRETURN && code.returnType().getSort() == Type.BOOLEAN) {
            return code.opcode(at - 1) == constant ? null
                : replace(code, "boolean return with " + value).then(constant).then(IRETURN);
        }
        String word = value ? "True" : "False";
        if (!objectType(code, at).equals(BOOLEAN) || code.reads(at - 1, value ? "TRUE" : "FALSE")
            || code.calls(at - 1, "valueOf") && code.opcode(at - 2) == constant) {
            return null;
        }
        return replace(code, "Boolean return with " + word).then(constant).then(box(BOOLEAN, Type.BOOLEAN_TYPE))
            .then(ARETURN);
    }

    static Change empty(Code code, int at) {
        String type = objectType(code, at);
        if (type.equals(STRING)) {
            return code.get(at - 1) instanceof LdcInsnNode load && load.cst.equals("") ? null
                : replace(code, "return value with \"\"").then(new LdcInsnNode("")).then(ARETURN);
        }
        if (BOXES.containsKey(type)) {
            String zero = type.equals("java/lang/Long") ? "0L" : "0";
            return code.calls(at - 1, "valueOf") && isZero(code, at - 2) ? null
                : replace(code, simple(type) + " return value with " + zero).zero(BOXES.get(type))
                    .then(box(type, BOXES.get(type))).then(ARETURN);
        }
        Factory factory = FACTORIES.get(type);
        if (factory == null || makesEmpty(code, at - 1, factory)) {
            return null;
        }
        return replace(code, "return value with " + simple(factory.owner) + "." + factory.name)
            .then(new MethodInsnNode(INVOKESTATIC, factory.owner, factory.name, "()L" + factory.product + ";",
                factory.owner.equals(STREAM)))
            .then(ARETURN);
    }

    static Change nothing(Code code, int at) {
        String type = objectType(code, at);
        if (code.opcode(at) != ARETURN || code.opcode(at - 1) == ACONST_NULL || type.equals(STRING)
            || type.equals(BOOLEAN) || BOXES.containsKey(type) || FACTORIES.containsKey(type)
            || Exemptions.isAnnotated(code.method.visibleAnnotations, code.method.invisibleAnnotations,
                Set.of("NotNull"))) {
            return null;
        }
        return replace(code, "return value with null").then(ACONST_NULL).then(ARETURN);
    }

    static Change another(Code code, int at) {
        if (!returnsValue(code, at)) {
            return null;
        }
        Change change = switch (code.opcode(at)) {
            case IRETURN -> other("replaced return of integer sized value with (x == 0 ? 1 : 0)", "(I)I");
            case LRETURN -> new Change("replaced return of long value with value + 1 for " + code.title())
                .then(LCONST_1).then(LADD);
            case FRETURN -> other("replaced return of float value with -(x + 1) for " + code.title(), "(F)F");
            case DRETURN -> other("replaced return of double value with -(x + 1) for " + code.title(), "(D)D");
            default -> other("mutated return of Object value for " + code.title()
                + " to ( if (x != null) null else throw new RuntimeException )", "(Ljava/lang/Object;)V")
                .then(ACONST_NULL);
        };
        return change.then(code.opcode(at));
    }

    private static Change other(String description, String descriptor) {
        return new Change(description, Instrumenter.callGuard("other", descriptor));
    }

    private static Change replace(Code code, String what) {
        return new Change("replaced " + what + " for " + code.title()).drop(code.returnType());
    }

    private static boolean returnsValue(Code code, int at) {
        return code.opcode(at) >= IRETURN && code.opcode(at) <= ARETURN;
    }

    private static String objectType(Code code, int at) {
        return code.opcode(at) == ARETURN ? code.returnType().getInternalName() : "";
    }

    private static boolean isZero(Code code, int at) {
        int opcode = code.opcode(at);
        return opcode == ICONST_0 || opcode == LCONST_0 || opcode == FCONST_0 || opcode == DCONST_0;
    }

    private static boolean makesEmpty(Code code, int at, Factory factory) {
        return code.get(at) instanceof MethodInsnNode call && call.desc.startsWith("()")
            && (call.owner.equals(factory.owner) && call.name.equals(factory.name)
                || call.owner.equals(factory.product) && call.name.equals("of"));
    }

    private static MethodInsnNode box(String type, Type primitive) {
        return new MethodInsnNode(INVOKESTATIC, type, "valueOf", "(" + primitive + ")L" + type + ";", false);
    }

    private static String simple(String type) {
        return type.substring(type.lastIndexOf('/') + 1);
    }
}
