package dev.jolm.sandbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.model.ApiType;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Times;
import dev.jolm.model.Types;
import java.time.Instant;
import java.util.List;

/** Applies CRDs so that their first use is not delayed. */
record CrdInstaller(Kube kube, ControlPlane plane) {
    private static final String ESTABLISHED = "Established";

    void install(List<ObjectNode> crds) {
        List<Key> names =
                crds.stream().map(crd -> kube.apply(Types.CRD, crd).key()).toList();
        for (Key name : names) {
            plane.await(() -> read(name).isTrue(ESTABLISHED));
            KubeObject crd = read(name);
            backdate(crd);
            fillCache(Crd.of(crd));
        }
    }

    private KubeObject read(Key name) {
        return kube.get(Types.CRD, name).orElseThrow();
    }

    /**
     * While a CRD is under five seconds old, the API server delays each create by two seconds to let HA peers catch up.
     * A sandbox has no peers.
     */
    private void backdate(KubeObject crd) {
        kube.editStatus(Types.CRD, crd.key(), live -> {
            ((ObjectNode) live.rawCondition(ESTABLISHED))
                    .put("lastTransitionTime", Times.format(Instant.now().minusSeconds(10)));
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
                kube.list(type, Selection.ALL);
                return true;
            } catch (ApiException notYet) {
                return false;
            }
        });
    }
}
