package dev.jolm.api.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.math.BigInteger;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves unquoted scalars as Kubernetes does: YAML 1.1, except that dates and base-60 numbers stay strings. */
final class YamlScalarResolver {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
    private static final Pattern INTEGER =
            Pattern.compile("([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[oO]?([0-7]+)|0[bB]([01]+)|(0|[1-9][0-9]*))");
    private static final int[] RADIX_OF_GROUP = {0, 0, 16, 8, 2, 10};
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?(?:\\.[0-9]+|[0-9]+(?:\\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?");
    private static final int MAX_NUMBER_LENGTH = 400;
    private static final double MAX_EXACT_WHOLE = 0x1p53;

    private YamlScalarResolver() {}

    static JsonNode resolve(String text) {
        if (text.length() <= "false".length()) {
            if (NULLS.contains(text)) {
                return NullNode.getInstance();
            }
            if (TRUE.contains(text) || FALSE.contains(text)) {
                return BooleanNode.valueOf(TRUE.contains(text));
            }
        }
        boolean mayBeNumber = text.length() <= MAX_NUMBER_LENGTH && "+-.0123456789".indexOf(text.charAt(0)) >= 0;
        JsonNode number = mayBeNumber ? number(text.replace("_", "")) : null;
        return number == null ? TextNode.valueOf(text) : number;
    }

    private static @Nullable JsonNode number(String text) {
        Matcher integer = INTEGER.matcher(text);
        if (integer.matches()) {
            int group = 2;
            while (integer.group(group) == null) {
                group++;
            }
            var value = new BigInteger(integer.group(1) + integer.group(group), RADIX_OF_GROUP[group]);
            if (value.bitLength() < Long.SIZE) {
                return whole(value.longValue());
            }
            if (value.signum() > 0 && value.bitLength() == Long.SIZE) {
                return JsonNodeFactory.instance.numberNode(value);
            }
        }
        if (!DECIMAL.matcher(text).matches()) {
            return null;
        }
        double value = Double.parseDouble(text);
        if (Double.isInfinite(value)) {
            return null;
        }
        return value == Math.rint(value) && Math.abs(value) < MAX_EXACT_WHOLE
                ? whole((long) value)
                : JsonNodeFactory.instance.numberNode(value);
    }

    /** The node that a JSON parser would make, so that trees from either syntax are equal. */
    private static JsonNode whole(long value) {
        return value == (int) value
                ? JsonNodeFactory.instance.numberNode((int) value)
                : JsonNodeFactory.instance.numberNode(value);
    }
}
