package dev.jolm.planner.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Gvk;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.ServedVersions;
import dev.jolm.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.function.Consumer;

/** Checks that replacing a CRD loses no stored object and invalidates none. */
public final class CrdSafety {
    private static final int OBJECTS_NAMED = 3;

    /** Reads every object of a type in the cluster. */
    public interface Instances {
        void forEach(ApiType type, Consumer<KubeObject> action);
    }

    private CrdSafety() {}

    /** The versions that status lists as stored and the next CRD lacks. */
    public static Optional<Finding> storedVersions(Resource live, Resource next, String release) {
        List<String> lost = lostVersions(Json.texts(live.json().at("/status/storedVersions")), next);
        if (lost.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                new Finding(
                        Finding.Reason.UnsafeCrdChange,
                        "risk of data loss: " + release + " removes version " + String.join(", ", lost) + " from CRD "
                                + live.name()
                                + ", whose status.storedVersions still lists it; rewrite every object in the current storage version, then remove it from that list"));
    }

    /** Those of the stored versions that the next CRD lacks. */
    public static List<String> lostVersions(List<String> stored, Resource next) {
        List<String> lost = new ArrayList<>(stored);
        next.json()
                .at("/spec/versions")
                .forEach(version -> lost.remove(version.path("name").asText()));
        return lost;
    }

    /** For each version that both serve: the objects that the live schema accepts and the next does not. */
    public static List<Finding> liveObjects(Resource live, Resource next, String release, Instances instances) {
        List<Finding> findings = new ArrayList<>();
        Map<String, JsonNode> nextSchemas = ServedVersions.schemas(next);
        ServedVersions.schemas(live).forEach((version, schema) -> {
            JsonNode nextSchema = nextSchemas.get(version);
            if (nextSchema != null) {

                List<String> broken = newlyInvalid(
                        typeOf(live, version), new CrdSchema(schema), new CrdSchema(nextSchema), instances);
                if (!broken.isEmpty()) {
                    findings.add(new Finding(
                            Finding.Reason.UnsafeCrdChange,
                            "the schema of CRD " + live.name() + " " + version + " in " + release
                                    + " refuses existing objects: " + Text.list(broken, OBJECTS_NAMED)
                                    + "; change them to fit it"));
                }
            }
        });
        return findings;
    }

    static ApiType typeOf(Resource crd, String version) {
        return new ApiType(
                new Gvk(crd.text("/spec/group"), version, crd.text("/spec/names/kind")),
                crd.text("/spec/names/plural"),
                crd.text("/spec/scope").equals("Namespaced"));
    }

    private static List<String> newlyInvalid(ApiType type, CrdSchema before, CrdSchema after, Instances instances) {
        List<String> broken = new ArrayList<>();
        if (!before.demandsTheSameAs(after)) {
            instances.forEach(type, object -> {
                SortedSet<String> violations = after.violations(object.json());
                if (!violations.isEmpty()) {
                    violations.removeAll(before.violations(object.json()));
                }
                if (!violations.isEmpty()) {
                    broken.add(object.describe() + " (" + Text.shorten(violations.first(), 200) + ")");
                }
            });
        }
        return broken;
    }
}
