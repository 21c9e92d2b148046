package dev.jolm.manager.tenant;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.planner.group.OverridePolicy;
import dev.jolm.planner.group.TrustPolicy;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the admission policy {@link TrustPolicy#NAME}, and opens the {@link PolicyGate} while it is in force. */
public final class TrustPolicyReconciler implements Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(TrustPolicyReconciler.class);
    private static final Key KEY = Key.cluster(TrustPolicy.NAME);
    private static final Duration PROBE_AGAIN = Duration.ofMillis(100);
    private static final int QUICK_PROBES = 100;

    private final Caches caches;
    private final PolicyGate gate;
    private final AdmissionPolicies policies;
    private final String globalNamespace;
    private final TenantCatalogs mode;
    private final ObjectNode policy;
    private int probes;

    /** @param kube a client that the gate does not hold back */
    public TrustPolicyReconciler(
            Caches caches, Kube kube, PolicyGate gate, String globalNamespace, TenantCatalogs mode) {
        this.caches = caches;
        this.gate = gate;
        this.policies = new AdmissionPolicies(kube.writingWhile(gate.replica()::isLeading));
        this.globalNamespace = globalNamespace;
        this.mode = mode;
        this.policy = TrustPolicy.policy(globalNamespace, mode == TenantCatalogs.scoped);
    }

    @Override
    public String name() {
        return "trust-policy";
    }

    @Override
    public int workers() {
        return 1;
    }

    /** So that a new leader need not check first. */
    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.wake(KEY, "the start");
        gate.replica().onChange(() -> triggers.wake(KEY, "the election"));
        caches.onNewCache(cache -> {
            if (AdmissionPolicies.KINDS.contains(cache.type())) {
                triggers.on(cache, object -> object.key().equals(KEY) ? List.of(KEY) : List.of());
            }
        });
    }

    @Override
    public Next reconcile(Key key) {
        if (caches.apis().find(OverridePolicy.POLICY.gvk()).isEmpty()) {
            return withoutPolicies();
        }
        if (mode == TenantCatalogs.trusted) {
            gate.open();
            if (gate.isLeading()) {
                policies.delete(TrustPolicy.NAME);
            }
            return Next.ON_CHANGE;
        }
        try {
            return keep();
        } catch (ApiException | InputException e) {
            return hold("the admission policy " + TrustPolicy.NAME + " cannot be kept: " + e.getMessage());
        }
    }

    private Next keep() {
        AdmissionPolicies.KINDS.forEach(caches::watching);
        if (!policies.isCurrent(policy)) {
            if (gate.isLeading()) {
                LOG.warn("The admission policy {} or its binding was changed or deleted; restoring it", KEY.name());
                gate.close(PolicyGate.PENDING);
            }
            if (!gate.replica().isLeading()) {
                gate.close(PolicyGate.PENDING);
                return Next.ON_CHANGE;
            }
            policies.write(policy);
        }
        if (gate.isOpen() || policies.rejects(CatalogSource.TYPE, TrustPolicy.probe(policy, globalNamespace))) {
            probes = 0;
            gate.open();
            return Next.ON_CHANGE;
        }
        return ++probes < QUICK_PROBES
                ? Next.after(PROBE_AGAIN)
                : hold("the API server does not enforce the admission policy " + TrustPolicy.NAME
                        + "; enable its admission plugin ValidatingAdmissionPolicy");
    }

    private Next withoutPolicies() {
        if (mode == TenantCatalogs.authorized) {
            return hold(TrustPolicy.NOT_SERVED);
        }
        if (mode == TenantCatalogs.scoped && !gate.isOpen()) {
            LOG.warn(
                    "The cluster has no admission policies, so only RBAC says who writes CSVs and the status of InstallPlans");
        }
        gate.open();
        return Next.ON_CHANGE;
    }

    private Next hold(String cause) {
        if (gate.close(cause)) {
            LOG.error("Writing nothing, since {}", cause);
        }
        return Next.BACK_OFF;
    }
}
