package dev.jolm.manager.tenant;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.diagnosis.RbacDenial;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.rbac.ProvidedApiRoleRenderer;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.CatalogSourceImageClient;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import java.util.List;
import java.util.Optional;

/** Decides whose permissions a catalog's content is written with. It restricts only scoped catalogs. */
public final class TenantCatalogAuthorizer {
    private final OlmCaches olm;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final CatalogStore catalogStore;
    private final String globalNamespace;
    private final CatalogSourceRestrictions policy;
    private final ImageDigestVerifier digests;

    public TenantCatalogAuthorizer(
            OlmCaches olm,
            KubeClient kube,
            ObjectWriter writer,
            CatalogStore catalogStore,
            CatalogSourceImageClient imageAccess,
            String globalNamespace,
            CatalogSourceRestrictions policy) {
        this.olm = olm;
        this.kube = kube;
        this.writer = writer;
        this.catalogStore = catalogStore;
        this.globalNamespace = globalNamespace;
        this.policy = policy;
        this.digests = new ImageDigestVerifier(imageAccess);
    }

    public CatalogSourceRestrictions policy() {
        return policy;
    }

    public boolean isGlobal(ObjectKey catalog) {
        return catalog.namespace().equals(globalNamespace);
    }

    public EgressPolicy egressPolicy(ObjectKey catalog) {
        return policy.egressPolicy(isGlobal(catalog));
    }

    /** Whether a catalog installs only with the OperatorGroup's ServiceAccount. */
    public boolean isScoped(ObjectKey catalog) {
        return policy.isScoped(catalog, globalNamespace);
    }

    /** Records the digest of a bundle that was just pulled by the name in its catalog. */
    public void fetched(BundleRef ref) {
        if (dependsOnCatalog(ref)) {
            digests.confirm(ref);
        }
    }

    /** Whether a CSV's whole bundle, including CRDs, must be written as the OperatorGroup's ServiceAccount. */
    public boolean requiresServiceAccount(Resource csv) {
        return BundleRef.of(csv).filter(this::requiresServiceAccount).isPresent();
    }

    /** Whether the permissions used to write a bundle depend on its catalog's content. */
    public boolean dependsOnCatalog(BundleRef ref) {
        return allScoped() && isGlobal(ref.catalogKey());
    }

    /** Why a bundle may not be installed for this OperatorGroup. */
    public Optional<InstallPlanProblem> rejection(BundleRef ref, OperatorGroup group) {
        if (!requiresServiceAccount(ref)) {
            return Optional.empty();
        }
        ObjectKey catalog = ref.catalogKey();
        if (!isGlobal(catalog) && !catalog.namespace().equals(group.namespace())) {
            return Optional.of(new InstallPlanProblem(
                    InstallPlanProblem.Reason.PermissionDenied,
                    ref.name() + " refers to CatalogSource " + catalog + ", which namespace " + group.namespace()
                            + " cannot use; install it from a catalog in that namespace or in " + globalNamespace));
        }
        String origin = isGlobal(catalog)
                ? " is not currently in CatalogSource " + catalog
                        + ", or its image is not known to have"
                        + " that digest, so with --tenant-catalogs=scoped"
                : " comes from CatalogSource " + catalog + ", which is scoped, so";
        return serviceAccount(group).isPresent()
                ? Optional.empty()
                : Optional.of(new InstallPlanProblem(
                        InstallPlanProblem.Reason.ServiceAccountRequired,
                        ref.name() + origin + " it can only be installed with a ServiceAccount;"
                                + " set spec.serviceAccountName in " + group.describe()
                                + ", or ask an administrator to add it to a catalog in namespace " + globalNamespace));
    }

    /**
     * If a tenant's OperatorGroup loses its ServiceAccount, the operator keeps running but nothing is written for it.
     */
    public OperatorGroupMembership restrict(ClusterServiceVersion csv, OperatorGroupMembership membership) {
        if (!(membership instanceof OperatorGroupMembership.Member member)) {
            return membership;
        }
        return scopedBundle(csv)
                .flatMap(ref -> rejection(ref, member.group()))
                .<OperatorGroupMembership>map(finding ->
                        new OperatorGroupMembership.Waiting(finding.reason().name(), finding.message()))
                .orElse(membership);
    }

    /**
     * If all tenant catalogs are scoped, the CSV's origin is ignored, because the ServiceAccount may have written the
     * CSV.
     */
    public ObjectWriter forTargetsOf(ClusterServiceVersion csv, OperatorGroup group) {
        return scopesTargetsOf(csv) ? writer.impersonating(group.serviceAccount()) : writer;
    }

    /** Whether the OperatorGroup's ServiceAccount writes the RBAC in the CSV's target namespaces. */
    public boolean scopesTargetsOf(ClusterServiceVersion csv) {
        return allScoped() || requiresServiceAccount(csv);
    }

    /** @throws RegistryException if pods are not allowed for this CatalogSource */
    public ObjectWriter forPodsOf(CatalogSource source) {
        if (!isScoped(source.key())) {
            return writer;
        }
        return scopedGroup(source.namespace())
                .map(group -> writer.impersonating(group.serviceAccount()))
                .orElseThrow(() -> new RegistryException("pods for a scoped catalog"
                        + " can only be created with a ServiceAccount; give namespace "
                        + source.namespace() + " exactly one OperatorGroup, with spec.serviceAccountName set"));
    }

    /** Why a scoped CSV may not ship or own a CRD. */
    public Optional<InstallPlanProblem> crdRejection(ClusterServiceVersion csv, String crd, OperatorGroup group) {
        return serviceAccount(group)
                .filter(account -> requiresServiceAccount(csv) && !mayChange(account, BuiltInTypes.CRD, crd))
                .map(account -> InstallPlanProblem.about(
                        InstallPlanProblem.Reason.PermissionDenied,
                        "CustomResourceDefinition ",
                        crd,
                        " of " + csv.name() + " cannot be written:"
                                + " a scoped catalog needs permission to create and patch it; grant both"
                                + " to ServiceAccount " + account + ", which is set in " + group.describe()));
    }

    /**
     * Whether the cluster's editors may be given access to an API that a CSV claims to own. Any CSV can make that
     * claim.
     */
    public boolean mayGrantAccess(ClusterServiceVersion csv, ProvidedApiRoleRenderer.Api api) {
        if (!scopesTargetsOf(csv) || csv.namespace().equals(globalNamespace)) {
            return true;
        }
        boolean vouched = BundleRef.of(csv).flatMap(this::offeredGlobally).stream()
                .flatMap(bundle -> bundle.properties(BundleProperty.GVK).stream())
                .anyMatch(provided -> provided.gvk().equals(api.gvk()));
        return vouched
                || scopedGroup(csv.namespace())
                        .flatMap(TenantCatalogAuthorizer::serviceAccount)
                        .map(account -> mayChange(account, api.definedBy(), api.definition()))
                        .orElseGet(() -> scopedBundle(csv).isEmpty());
    }

    /**
     * An InstallPlan or CSV can claim any origin, so a global one is trusted only if that catalog has this exact
     * bundle.
     */
    private boolean requiresServiceAccount(BundleRef ref) {
        return isScoped(ref.catalogKey())
                || (allScoped() && (offeredGlobally(ref).isEmpty() || !digests.includes(ref)));
    }

    private boolean allScoped() {
        return policy.tenants() == TenantCatalogMode.scoped;
    }

    private Optional<Bundle> offeredGlobally(BundleRef ref) {
        return Optional.of(ref.catalogKey())
                .filter(this::isGlobal)
                .map(key -> catalogStore.of(key).content())
                .flatMap(content -> content.find(ref.packageName()))
                .flatMap(found -> found.bundle(ref.name()))
                .filter(bundle -> bundle.image().equals(ref.image()));
    }

    private Optional<BundleRef> scopedBundle(ClusterServiceVersion csv) {
        return BundleRef.of(csv).filter(ref -> isScoped(ref.catalogKey()));
    }

    private Optional<OperatorGroup> scopedGroup(String namespace) {
        List<OperatorGroup> groups = olm.groups.in(namespace);
        return groups.stream()
                .filter(group -> groups.size() == 1 && serviceAccount(group).isPresent())
                .findFirst();
    }

    private boolean mayChange(ObjectKey account, ApiType type, String name) {
        return !new RbacDenial(account, "patch", type.gvk().group(), type.plural(), name, "")
                .isStillDenied(BuiltInTypes.ACCESS_REVIEW, kube::create);
    }

    private static Optional<ObjectKey> serviceAccount(OperatorGroup group) {
        return Optional.of(group.spec().serviceAccountName())
                .filter(name -> !name.isEmpty())
                .map(name -> new ObjectKey(group.namespace(), name));
    }
}
