package dev.jolm.client.takeover;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.client.setup.SetupProgressListener;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What a hand-back or a clean-up would do.
 *
 * @param changes in the order in which they are made
 * @param risks why an operator may restart or fail, each with its remedy
 */
public record UpstreamChangePlan(List<Change> changes, List<Change> kept, List<String> risks, List<String> notes) {
    /** @param action such as {@code patch} or {@code delete} */
    public record Change(
            String action,
            String kind,
            String namespace,
            String name,
            String reason,
            @JsonIgnore Consumer<KubeClient> write) {
        static Change of(String action, Resource object, String reason, Consumer<KubeClient> write) {
            return new Change(action, object.kind(), object.namespace(), object.name(), reason, write);
        }

        public String describe() {
            return kind + " " + new ObjectKey(namespace, name) + (reason.isEmpty() ? "" : ": " + reason);
        }
    }

    static UpstreamChangePlan empty() {
        return new UpstreamChangePlan(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }

    void add(String action, Resource object, String reason, Consumer<KubeClient> write) {
        changes.add(Change.of(action, object, reason, write));
    }

    void patch(ApiType type, Resource object, String reason, ObjectNode patch) {
        add("patch", object, reason, kube -> kube.patch(type, object.key(), patch));
    }

    void delete(ApiType type, Resource object, String reason) {
        add("delete", object, reason, kube -> kube.delete(type, object));
    }

    void keep(Resource object, String reason) {
        kept.add(Change.of("keep", object, reason, kube -> {}));
    }

    /** Has the API server validate each change. An object whose namespace or CRD does not exist yet is skipped. */
    public void validate(KubeClient kube) {
        for (Change change : changes) {
            try {
                change.write.accept(kube.dryRun());
            } catch (ApiException e) {
                if (!e.isNotFound()) {
                    throw e;
                }
            }
        }
    }

    public void execute(KubeClient kube, SetupProgressListener setupListener) {
        for (Change change : changes) {
            setupListener.waiting("Changing " + change.kind + " " + change.name);
            change.write.accept(kube);
        }
    }
}
