package dev.jolm.engine.resolve.constraint;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelFactory;
import dev.cel.common.CelFunctionDecl;
import dev.cel.common.CelOptions;
import dev.cel.common.CelOverloadDecl;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.ListType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelFunctionBinding;
import dev.cel.runtime.CelRuntime;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Version;
import dev.jolm.catalog.BundleProperty;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Compiles and runs CEL rules. CEL is slow to load, so nothing touches this class until a bundle has a rule. */
final class CelEvaluator {
    private static final String PROPERTIES = "properties";
    private static final String SEMVER_COMPARE = "semver_compare";
    private static final int MAX_ITERATIONS = 1_000_000;
    private static final int MAX_REGEX_PROGRAM = 1_000;

    private static final Cel CEL = CelFactory.plannerCelBuilder()
            .setOptions(CelOptions.current()
                    .enableHeterogeneousNumericComparisons(true)
                    .comprehensionMaxIterations(MAX_ITERATIONS)
                    .maxRegexProgramSize(MAX_REGEX_PROGRAM)
                    .build())
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addVar(PROPERTIES, ListType.create(MapType.create(SimpleType.STRING, SimpleType.DYN)))
            .addFunctionDeclarations(CelFunctionDecl.newFunctionDeclaration(
                    SEMVER_COMPARE,
                    CelOverloadDecl.newGlobalOverload(SEMVER_COMPARE, SimpleType.INT, SimpleType.DYN, SimpleType.DYN)))
            .addFunctionBindings(
                    CelFunctionBinding.from(SEMVER_COMPARE, Object.class, Object.class, CelEvaluator::compare))
            .setResultType(SimpleType.BOOL)
            .build();

    private static final Cache<String, CelRuntime.Program> PROGRAMS =
            CacheBuilder.newBuilder().maximumSize(256).build();

    private CelEvaluator() {}

    /** @throws InputException unless the rule compiles to a boolean */
    static void check(String rule) {
        program(rule);
    }

    static boolean test(String rule, List<BundleProperty> properties, CelCostBudget budget) {
        List<Map<String, Object>> values = properties.stream()
                .map(property -> Map.of("type", property.type(), "value", value(property.value())))
                .toList();
        budget.startRelease();
        boolean passes;
        try {
            Object verdict = program(rule).trace(Map.of(PROPERTIES, values), (step, result) -> budget.charge(result));
            passes = verdict instanceof Boolean truth && truth;
        } catch (CelEvaluationException noMatch) {
            passes = false;
        }
        // CEL swallows errors, including the one for an exhausted budget.
        budget.check();
        return passes;
    }

    private static CelRuntime.Program program(String rule) {
        return PROGRAMS.asMap().computeIfAbsent(rule, CelEvaluator::compile);
    }

    private static CelRuntime.Program compile(String rule) {
        try {
            return CEL.createProgram(CEL.compile(rule).getAst());
        } catch (CelValidationException e) {
            throw new InputException(
                    "the CEL rule does not compile to a boolean: "
                            + e.getErrors().get(0).getMessage(),
                    e);
        } catch (CelEvaluationException e) {
            throw new InputException("the CEL rule cannot be evaluated: " + e.getMessage(), e);
        }
    }

    private static long compare(Object left, Object right) {
        return Integer.signum(version(left).compareTo(version(right)));
    }

    private static Version version(Object value) {
        return Version.parseTolerant(value.toString());
    }

    private static Object value(JsonNode node) {
        if (node.isObject()) {
            Map<String, Object> fields = new LinkedHashMap<>();
            node.properties().forEach(field -> fields.put(field.getKey(), value(field.getValue())));
            return fields;
        }
        if (node.isArray()) {
            return Json.items(node).map(CelEvaluator::value).toList();
        }
        if (node.isNumber()) {
            return node.doubleValue();
        }
        if (node.isBoolean()) {
            return node.booleanValue();
        }
        return node.isTextual() ? node.textValue() : NullValue.NULL_VALUE;
    }
}
