package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.crd.CrdSchemaValidator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Validates a CSV against jolm's ClusterServiceVersion CRD. */
final class CsvSchemaRules {
    private static final JsonNode OPEN_API = OlmCrds.all().stream()
            .filter(crd -> crd.at("/spec/names/kind").asText().equals(ClusterServiceVersion.TYPE.kind()))
            .findFirst()
            .orElseThrow()
            .at("/spec/versions/0/schema/openAPIV3Schema");
    private static final ThreadLocal<CrdSchemaValidator> SCHEMA =
            ThreadLocal.withInitial(() -> new CrdSchemaValidator(OPEN_API));
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*={0,2}");
    private static final List<String> DESCRIPTORS =
            List.of("specDescriptors", "statusDescriptors", "actionDescriptors");

    private CsvSchemaRules() {}

    /** Locates each value that makes a CSV unreadable. */
    static void explain(ManifestField csv, InputException failure, BundleFindingReporter bundleFindings) {
        List<CrdSchemaValidator.Violation> misshapen = wrongTypes(csv);
        misshapen.forEach(violation -> reject(csv, violation, bundleFindings));
        if (misshapen.isEmpty()) {
            bundleFindings.add(CheckRule.CSV_SCHEMA, csv.location(), failure);
        }
    }

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        ManifestField csv = bundle.source();
        List<CrdSchemaValidator.Violation> rejected =
                SCHEMA.get().check(bundle.csv().json());
        rejected.forEach(violation -> reject(csv, violation, bundleFindings));
        wrongTypes(csv).stream()
                .filter(violation -> !rejected.contains(violation))
                .forEach(violation -> bundleFindings.add(
                        CheckRule.UPSTREAM_FIELD,
                        csv.at(violation.pointer()),
                        OpenApiValidationHelpers.cause(csv, violation) + ", which upstream OLM rejects",
                        "quote strings, and do not quote other values"));
        OpenApiValidationHelpers.unknownFields(csv, OPEN_API, (field, known) -> {
            if (!MisplacedEdgeRules.reports(csv, field)) {
                unknown(field, known, bundleFindings);
            }
        });
        Stream.of("customresourcedefinitions", "apiservicedefinitions")
                .flatMap(apis -> Stream.of("/owned", "/required").map(csv.at("/spec/" + apis)::at))
                .flatMap(list -> list.items().stream())
                .flatMap(api -> DESCRIPTORS.stream().flatMap(list -> api.get(list).items().stream()))
                .forEach(descriptor -> descriptorValue(descriptor.get("value"), bundleFindings));
    }

    private static List<CrdSchemaValidator.Violation> wrongTypes(ManifestField csv) {
        return SCHEMA.get().check(csv.json()).stream()
                .filter(violation -> violation.keyword().equals("type")
                        && violation.pointer().startsWith("/spec"))
                .toList();
    }

    private static void reject(
            ManifestField csv, CrdSchemaValidator.Violation violation, BundleFindingReporter bundleFindings) {
        bundleFindings.add(
                CheckRule.CSV_SCHEMA,
                csv.at(violation.pointer()),
                OpenApiValidationHelpers.cause(csv, violation),
                "fix it; 'kubectl explain csv.spec' describes the fields");
    }

    /** Published CSVs have many fields that OLM never read, so only a likely typo gets a warning. */
    private static void unknown(ManifestField field, List<String> known, BundleFindingReporter bundleFindings) {
        if (!field.pointer().startsWith("/status")) {
            boolean matters = OpenApiValidationHelpers.suggestion(field, known).isPresent()
                    && !field.pointer().contains("Descriptors/");
            bundleFindings
                    .as(matters ? FindingSeverity.WARNING : FindingSeverity.NOTE)
                    .add(
                            CheckRule.UNKNOWN_FIELD,
                            field,
                            field + " is not a field of a CSV, and is dropped",
                            OpenApiValidationHelpers.fix(field, known));
        }
    }

    /** Upstream's CRD declares this field as bytes, so its API server accepts only a base64 string. */
    private static void descriptorValue(ManifestField value, BundleFindingReporter bundleFindings) {
        boolean bytes = value.json().isTextual()
                && value.text().length() % 4 == 0
                && BASE64.matcher(value.text()).matches();
        if (value.isPresent() && !bytes) {
            bundleFindings.add(
                    CheckRule.UPSTREAM_DESCRIPTOR_VALUE,
                    value,
                    value + " is a plain value, which makes upstream OLM reject the whole CSV",
                    "remove it; set defaults in the CRD's schema or in alm-examples");
        }
    }
}
