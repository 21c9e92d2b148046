package dev.jolm.engine.upstream;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spells a resource quantity as Kubernetes' Go types do, such as {@code 500m} for {@code 0.5}. */
final class QuantityFormat {
    private static final Pattern QUANTITY =
            Pattern.compile("([+-]?(?:\\d{1,30}\\.?\\d{0,30}|\\.\\d{1,30}))([KMGTPE]i|[numkMGTPE]?|[eE][+-]?\\d{1,2})");
    private static final List<String> BINARY = List.of("", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei");
    private static final List<String> DECIMAL = List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
    private static final int NANO = 9;
    private static final int KIBI_BITS = 10;

    private QuantityFormat() {}

    /** Text that is not a quantity is returned as it is. */
    static String canonical(String text) {
        Matcher parts = QUANTITY.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        var number = new BigDecimal(parts.group(1));
        String suffix = parts.group(2);
        if (suffix.endsWith("i")) {
            return binary(
                    number.multiply(new BigDecimal(BigInteger.ONE.shiftLeft(KIBI_BITS * BINARY.indexOf(suffix)))));
        }
        boolean exponent = !DECIMAL.contains(suffix);
        BigDecimal amount = number.scaleByPowerOfTen(
                exponent ? Integer.parseInt(suffix.substring(1)) : 3 * DECIMAL.indexOf(suffix) - NANO);
        // Go keeps the given spelling if it only lacks a change of suffix, as in 1.125.
        boolean kept = amount.scale() % 3 == 0
                && number.abs().compareTo(BigDecimal.ONE) >= 0
                && !number.unscaledValue().toString().endsWith("000");
        return kept ? text : decimal(amount, exponent);
    }

    private static String binary(BigDecimal amount) {
        if (amount.stripTrailingZeros().scale() > 0
                || amount.toBigInteger().abs().bitLength() <= KIBI_BITS) {
            return decimal(amount, false);
        }
        BigInteger whole = amount.toBigInteger();
        int power = Math.min(whole.getLowestSetBit() / KIBI_BITS, BINARY.size() - 1);
        return whole.shiftRight(power * KIBI_BITS) + BINARY.get(power);
    }

    private static String decimal(BigDecimal amount, boolean exponent) {
        BigDecimal rounded = amount.setScale(NANO, RoundingMode.UP).stripTrailingZeros();
        int step = Math.min(Math.floorDiv(NANO - rounded.scale(), 3), DECIMAL.size() - 1);
        int power = 3 * step - NANO;
        return rounded.scaleByPowerOfTen(-power).toBigInteger()
                + (exponent && power != 0 ? "e" + power : DECIMAL.get(step));
    }
}
