package dev.jolm.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.time.Instant;
import java.util.List;

/** Applies CRDs so that their first use is not delayed. */
record CrdInstaller(KubeClient kube, ControlPlane plane) {
    private static final String ESTABLISHED = "Established";

    void install(List<ObjectNode> crds) {
        List<ObjectKey> names = crds.stream()
                .map(crd -> kube.apply(BuiltInTypes.CRD, crd).key())
                .toList();
        for (ObjectKey name : names) {
            plane.await(() -> read(name).isTrue(ESTABLISHED));
            KubeObject crd = read(name);
            backdate(crd);
            fillCache(Crd.of(crd));
        }
    }

    private KubeObject read(ObjectKey name) {
        return kube.get(BuiltInTypes.CRD, name).orElseThrow();
    }

    /**
     * While a CRD is under five seconds old, the API server delays each create by two seconds to let HA peers catch up.
     * A sandbox has no peers.
     */
    private void backdate(KubeObject crd) {
        kube.editStatus(BuiltInTypes.CRD, crd.key(), live -> {
            ((ObjectNode) live.rawCondition(ESTABLISHED))
                    .put(
                            "lastTransitionTime",
                            KubeTimeFormat.format(Instant.now().minusSeconds(10)));
            return live.json().path("status");
        });
    }

    /**
     * The first request for a kind initializes its watch cache. A watch that arrives earlier is told to retry after a
     * second.
     */
    private void fillCache(Crd crd) {
        ApiType type = crd.type(crd.storageVersion());
        plane.await(() -> {
            try {
                kube.list(type, ListOptions.ALL);
                return true;
            } catch (ApiException notYet) {
                return false;
            }
        });
    }
}
