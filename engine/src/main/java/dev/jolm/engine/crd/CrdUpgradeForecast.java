package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaException;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.engine.plan.InstallPlanProblem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What {@link CrdUpdatePolicy} will make of one CRD's upgrade on clusters that use it, predicted from the two releases.
 *
 * @param refusals the changes that stop the upgrade on a cluster that uses what the earlier release offered
 * @param risks those that stop it only for unusual values, or make it wait for approval
 */
public record CrdUpgradeForecast(String crd, List<String> refusals, List<String> risks) {
    public static final String REMEDY =
            "keep accepting what users have stored, and make such changes in a new version of the API";

    private static final Pattern SPEC_FIELD = Pattern.compile("spec\\.([^.\\[]+)");

    /** One for each CRD that both releases ship and that changes. */
    public static List<CrdUpgradeForecast> between(ReleaseCrds from, ReleaseCrds to) {
        return to.crds().values().stream()
                .flatMap(shipped -> Optional.ofNullable(from.crds().get(shipped.name()))
                        .filter(old ->
                                !old.json().path("spec").equals(shipped.json().path("spec")))
                        .map(old -> of(
                                from,
                                installed(from, old),
                                new CrdInstallRequest(shipped, to.csv(), List.of(from.csv()), Map.of(), true)))
                        .stream())
                .toList();
    }

    private static Crd installed(ReleaseCrds release, Crd shipped) {
        Crd crd = CrdConversionWebhookEditor.forFirstInstall(
                        new CrdInstallRequest(shipped, release.csv(), List.of(), Map.of(), true))
                .withStoredVersions(List.of(shipped.storageVersion()));
        crd.json()
                .withObject("/status")
                .putArray("conditions")
                .addObject()
                .put("type", "Established")
                .put("status", "True");
        return crd;
    }

    private static CrdUpgradeForecast of(ReleaseCrds from, Crd live, CrdInstallRequest request) {
        Crd next = CrdConversionWebhookEditor.forRelease(request, live);
        var forecast = new CrdUpgradeForecast(live.name(), new ArrayList<>(), new ArrayList<>());
        List<ObjectNode> examples = from.examples().stream()
                .filter(example -> live.defines(new KubeObject(example).gvk()))
                .toList();
        live.servedVersions().forEach(version -> forecast.compare(live, next, version, examples));
        if (!next.storageVersion().equals(live.storageVersion()) && next.has(live.storageVersion())) {
            forecast.findPrunedInStorage(live, next);
        }
        // The examples are needed only if the schemas alone do not decide.
        CustomResourceSource objects = forecast.refusals.isEmpty() ? stored(examples, live) : CustomResourceSource.NONE;
        rejections(request, live, objects)
                .forEach(problem -> forecast.refusals.add(0, "the manager reports \"" + problem.message() + "\""));
        return forecast;
    }

    private static List<InstallPlanProblem> rejections(
            CrdInstallRequest request, Crd live, CustomResourceSource objects) {
        try {
            return CrdUpdatePolicy.decide(request, live, objects) instanceof CrdUpdateDecision.Reject reject
                    ? reject.findings()
                    : List.of();
        } catch (InputException | SchemaException malformedCrd) {
            return List.of();
        }
    }

    private void compare(Crd live, Crd next, String version, List<ObjectNode> examples) {
        if (!next.serves(version)) {
            risks.add(version + " is no longer served");
        }
        boolean migrated = version.equals(live.storageVersion()) && !next.has(version) && !live.hasWebhook();
        Optional<String> successor = migrated
                ? Optional.of(next.storageVersion())
                : CustomResourceCompatibilityCheck.validatingVersion(live, next, version);
        successor.ifPresent(target -> {
            List<CrdSchemaDiff.Change> changes =
                    CrdSchemaDiff.forStoredValues(live.schema(version), next.schema(target));
            for (CrdSchemaDiff.Change change : changes) {
                boolean removed = change.kind() == CrdSchemaDiff.Kind.REMOVED;
                // The operator rewrites its status, so only a status that becomes invalid matters.
                if (change.isBreaking() && !(removed && change.isInStatus())) {
                    // A migration may lose nothing. Otherwise the release's webhook gets the chance to fix objects.
                    boolean refused = migrated
                            ? removed || rejectsOrdinaryValues(change, changes, examples)
                            : !next.hasWebhook() && rejectsOrdinaryValues(change, changes, examples);
                    (refused ? refusals : risks)
                            .add(change
                                    + (target.equals(version)
                                            ? " in " + version
                                            : " from " + version + " to " + target));
                }
            }
        });
    }

    /** A new constraint mostly documents what the operator always needed. */
    private static boolean rejectsOrdinaryValues(
            CrdSchemaDiff.Change change, List<CrdSchemaDiff.Change> all, List<ObjectNode> examples) {
        return switch (change.kind()) {
            case RETYPED, RESTRICTED -> true;
            case REQUIRED ->
                isOptionalInPractice(change.field(), examples)
                        || all.stream()
                                .anyMatch(other -> other.kind() == CrdSchemaDiff.Kind.ADDED
                                        && other.field().equals(change.field()));
            case REMOVED, CONSTRAINED, TYPE_ADJUSTED, ADDED -> false;
        };
    }

    /** A field that is nested, or that every example sets, was probably needed before the schema required it. */
    private static boolean isOptionalInPractice(String field, List<ObjectNode> examples) {
        Matcher name = SPEC_FIELD.matcher(field);
        return name.matches()
                && (examples.isEmpty()
                        || !examples.stream()
                                .allMatch(example -> example.path("spec").has(name.group(1))));
    }

    private void findPrunedInStorage(Crd live, Crd next) {
        if (!next.hasWebhook() && next.has(next.storageVersion())) {
            CrdSchemaDiff.lostFields(live.schema(live.storageVersion()), next.schema(next.storageVersion())).stream()
                    .filter(field -> !PrunedFieldFinder.isInStatus(field))
                    .forEach(field ->
                            risks.add(field + " does not fit the new storage version " + next.storageVersion()));
        }
    }

    /** The examples that the API server would accept, as it would store them. */
    private static CustomResourceSource stored(List<ObjectNode> examples, Crd live) {
        return (version, action) -> {
            JsonNode schema = live.schema(version);
            examples.stream()
                    .filter(example -> new KubeObject(example)
                            .gvk()
                            .equals(live.type(version).gvk()))
                    .map(example ->
                            withDefaults(PrunedFieldFinder.pruned(example, live.pruningSchema(version)), schema))
                    .filter(example ->
                            new CrdSchemaValidator(schema).check(example).isEmpty())
                    .forEach(example -> action.accept(new KubeObject(example)));
            return Optional.empty();
        };
    }

    private static <T extends JsonNode> T withDefaults(T value, JsonNode schema) {
        if (value instanceof ObjectNode object) {
            schema.path("properties").forEachEntry((name, field) -> {
                if (field.has("default") && !object.hasNonNull(name)) {
                    object.set(name, field.get("default").deepCopy());
                }
            });
            object.forEachEntry((name, child) -> withDefaults(child, PrunedFieldFinder.child(schema, name)));
        } else {
            value.forEach(item -> withDefaults(item, schema.path("items")));
        }
        return value;
    }
}
