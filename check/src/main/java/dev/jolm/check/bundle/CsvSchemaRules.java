package dev.jolm.check.bundle;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.InputException;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.crd.Crds;
import dev.jolm.planner.crd.CrdSchema;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Validates a CSV against jolm's ClusterServiceVersion CRD. */
final class CsvSchemaRules {
    private static final JsonNode OPEN_API = Crds.all().stream()
            .filter(crd -> crd.at("/spec/names/kind").asText().equals(ClusterServiceVersion.TYPE.kind()))
            .findFirst()
            .orElseThrow()
            .at("/spec/versions/0/schema/openAPIV3Schema");
    private static final ThreadLocal<CrdSchema> SCHEMA = ThreadLocal.withInitial(() -> new CrdSchema(OPEN_API));
    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*={0,2}");
    private static final List<String> DESCRIPTORS =
            List.of("specDescriptors", "statusDescriptors", "actionDescriptors");

    private CsvSchemaRules() {}

    /** Locates each value that makes a CSV unreadable. */
    static void explain(Spot csv, InputException failure, Notes notes) {
        List<CrdSchema.Violation> misshapen = wrongTypes(csv);
        misshapen.forEach(violation -> reject(csv, violation, notes));
        if (misshapen.isEmpty()) {
            notes.quote(Rule.CSV_SCHEMA, csv.location(), failure);
        }
    }

    static void check(Subject bundle, Notes notes) {
        Spot csv = bundle.source();
        List<CrdSchema.Violation> rejected = SCHEMA.get().check(bundle.csv().json());
        rejected.forEach(violation -> reject(csv, violation, notes));
        wrongTypes(csv).stream()
                .filter(violation -> !rejected.contains(violation))
                .forEach(violation -> notes.add(
                        Rule.UPSTREAM_FIELD,
                        csv.at(violation.pointer()),
                        Schemas.cause(csv, violation) + ", which upstream OLM rejects",
                        "quote strings, and do not quote other values"));
        Schemas.unknownFields(csv, OPEN_API, (field, known) -> unknown(field, known, notes));
        Stream.of("customresourcedefinitions", "apiservicedefinitions")
                .flatMap(apis -> Stream.of("/owned", "/required").map(csv.at("/spec/" + apis)::at))
                .flatMap(list -> list.items().stream())
                .flatMap(api -> DESCRIPTORS.stream().flatMap(list -> api.get(list).items().stream()))
                .forEach(descriptor -> descriptorValue(descriptor.get("value"), notes));
    }

    private static List<CrdSchema.Violation> wrongTypes(Spot csv) {
        return SCHEMA.get().check(csv.json()).stream()
                .filter(violation -> violation.keyword().equals("type")
                        && violation.pointer().startsWith("/spec"))
                .toList();
    }

    private static void reject(Spot csv, CrdSchema.Violation violation, Notes notes) {
        notes.add(
                Rule.CSV_SCHEMA,
                csv.at(violation.pointer()),
                Schemas.cause(csv, violation),
                "fix it; 'kubectl explain csv.spec' describes the fields");
    }

    /** Published CSVs have many fields that OLM never read, so only a likely typo gets a warning. */
    private static void unknown(Spot field, List<String> known, Notes notes) {
        if (!field.pointer().startsWith("/status")) {
            boolean matters = Schemas.suggestion(field, known).isPresent()
                    && !field.pointer().contains("Descriptors/");
            notes.as(matters ? Level.WARNING : Level.NOTE)
                    .add(
                            Rule.UNKNOWN_FIELD,
                            field,
                            field + " is not a field of a CSV, and is dropped",
                            Schemas.fix(field, known));
        }
    }

    /** Upstream's CRD declares this field as bytes, so its API server accepts only a base64 string. */
    private static void descriptorValue(Spot value, Notes notes) {
        boolean bytes = value.json().isTextual()
                && value.text().length() % 4 == 0
                && BASE64.matcher(value.text()).matches();
        if (value.isPresent() && !bytes) {
            notes.add(
                    Rule.UPSTREAM_DESCRIPTOR_VALUE,
                    value,
                    value + " is a plain value, which makes upstream OLM reject the whole CSV",
                    "remove it; set defaults in the CRD's schema or in alm-examples");
        }
    }
}
