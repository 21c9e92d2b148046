package dev.jolm.manager.tenant;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.source.TenantCatalogMode;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reconciles the admission policy {@link TrustedInstallerAdmissionPolicies#NAME}, and opens the {@link TrustedInstallerPolicyGate} while it is enforced.
 */
public final class TrustedInstallerPolicyReconciler implements Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(TrustedInstallerPolicyReconciler.class);
    private static final ObjectKey KEY = ObjectKey.cluster(TrustedInstallerAdmissionPolicies.NAME);
    private static final Duration PROBE_AGAIN = Duration.ofMillis(100);
    private static final int QUICK_PROBES = 100;

    private final CacheRegistry cacheRegistry;
    private final TrustedInstallerPolicyGate gate;
    private final AdmissionPolicyClient policies;
    private final String globalNamespace;
    private final TenantCatalogMode mode;
    private final ObjectNode policy;
    private int probes;

    /** @param kube a client that the gate does not block */
    public TrustedInstallerPolicyReconciler(
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            TrustedInstallerPolicyGate gate,
            String globalNamespace,
            TenantCatalogMode mode) {
        this.cacheRegistry = cacheRegistry;
        this.gate = gate;
        KubeClient ungated = kube.writingWhile(gate.replica()::isLeading);
        this.policies = new AdmissionPolicyClient(ungated, writer.using(ungated));
        this.globalNamespace = globalNamespace;
        this.mode = mode;
        this.policy = TrustedInstallerAdmissionPolicies.policy(globalNamespace, mode == TenantCatalogMode.scoped);
    }

    @Override
    public String name() {
        return "trust-policy";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(1);
    }

    /** Runs on standbys too, so that a new leader can write immediately. */
    @Override
    public boolean runsOnStandby() {
        return true;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.wake(KEY, "startup");
        gate.replica().onChange(() -> triggers.wake(KEY, "leader election"));
        cacheRegistry.onNewCache(cache -> {
            if (AdmissionPolicyClient.KINDS.contains(cache.type())) {
                triggers.on(cache, object -> object.key().equals(KEY) ? List.of(KEY) : List.of());
            }
        });
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        if (cacheRegistry
                .apis()
                .find(ConditionOverrideAdmissionPolicy.POLICY.gvk())
                .isEmpty()) {
            return withoutPolicies();
        }
        if (mode == TenantCatalogMode.trusted) {
            gate.open();
            if (gate.isLeading()) {
                policies.delete(TrustedInstallerAdmissionPolicies.NAME);
            }
            return Requeue.ON_CHANGE;
        }
        try {
            return ensurePolicy();
        } catch (ApiException | InputException e) {
            return blockWrites("the admission policy " + TrustedInstallerAdmissionPolicies.NAME
                    + " cannot be reconciled: " + e.getMessage());
        }
    }

    private Requeue ensurePolicy() {
        AdmissionPolicyClient.KINDS.forEach(cacheRegistry::watching);
        if (!policies.isCurrent(policy)) {
            if (gate.isLeading()) {
                LOG.warn("The admission policy {} or its binding was changed or deleted; restoring it", KEY.name());
                gate.close(TrustedInstallerPolicyGate.PENDING);
            }
            if (!gate.replica().isLeading()) {
                gate.close(TrustedInstallerPolicyGate.PENDING);
                return Requeue.ON_CHANGE;
            }
            policies.write(policy);
        }
        if (gate.isOpen()
                || policies.rejects(
                        CatalogSource.TYPE, TrustedInstallerAdmissionPolicies.probe(policy, globalNamespace))) {
            probes = 0;
            gate.open();
            return Requeue.ON_CHANGE;
        }
        return ++probes < QUICK_PROBES
                ? Requeue.after(PROBE_AGAIN)
                : blockWrites(
                        "the API server does not enforce the admission policy " + TrustedInstallerAdmissionPolicies.NAME
                                + "; enable its admission plugin ValidatingAdmissionPolicy");
    }

    private Requeue withoutPolicies() {
        if (mode == TenantCatalogMode.authorized) {
            return blockWrites(TrustedInstallerAdmissionPolicies.NOT_SERVED);
        }
        if (mode == TenantCatalogMode.scoped && !gate.isOpen()) {
            LOG.warn(
                    "The cluster does not support admission policies, so only RBAC restricts who can write CSVs and InstallPlan status");
        }
        gate.open();
        return Requeue.ON_CHANGE;
    }

    private Requeue blockWrites(String cause) {
        if (gate.close(cause)) {
            LOG.error("All writes are paused because {}", cause);
        }
        return Requeue.BACK_OFF;
    }
}
