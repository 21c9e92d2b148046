package dev.jolm.client.takeover;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.engine.resolve.VisibleCatalog;
import dev.jolm.kube.KubeClient;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.NoCatalogException;
import dev.jolm.registry.oci.SignatureRejectedException;
import dev.jolm.registry.source.CatalogLoader;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads catalogs from this machine, with the credentials that the manager will have. */
final class CatalogReadabilityCheck {
    /** Whether a catalog is accessible, and its content if it was read. */
    record Result(TakeOverPlan.CatalogState state, VisibleCatalog visible) {}

    private final CatalogLoader loader;
    private final ImageClient imageClient;
    private final DiskSpool spool;

    CatalogReadabilityCheck(KubeClient kube, ImageClient imageClient, DiskSpool spool) {
        this.loader = new CatalogLoader(kube::get);
        this.imageClient = imageClient;
        this.spool = spool;
    }

    static Result missing(ObjectKey key) {
        return unread(key, 0, TakeOverPlan.Access.UNREADABLE, "it does not exist");
    }

    /**
     * A catalog that only the cluster can reach passes if upstream OLM can read it. A malformed catalog never passes.
     */
    Result check(CatalogSource source, List<CatalogSource> all) throws InterruptedException {
        ObjectKey key = source.key();
        long priority = source.spec().priority();
        boolean ready = source.isIn(CatalogConnectionState.READY);
        Optional<CatalogSource> host =
                all.stream().filter(other -> isServedBy(source, other)).findFirst();
        if (host.isPresent()) {
            return unread(
                    key,
                    priority,
                    TakeOverPlan.Access.UNREADABLE,
                    "its address is the Service of " + host.get().describe()
                            + ", which is removed with upstream OLM, so use that catalog's spec.image instead");
        }
        try {
            Catalog content = loader.load(source, imageClient, spool).catalog();
            return new Result(
                    new TakeOverPlan.CatalogState(
                            key,
                            TakeOverPlan.Access.READ,
                            content.packages().size() + (content.packages().size() == 1 ? " package" : " packages")),
                    VisibleCatalog.of(key, priority, content));
        } catch (RegistryException e) {
            if (SignatureRejectedException.isCauseOf(e)) {
                return unread(key, priority, TakeOverPlan.Access.UNREADABLE, Objects.toString(e.getMessage()));
            }
            String how = e instanceof NoCatalogException
                    ? "jolm will run it as a pod, as upstream does"
                    : (imageClient.signaturePolicy().isEnforced()
                                    ? "jolm will reject it unless it is signed as the policy requires; "
                                    : "")
                            + "upstream OLM can read it, but this machine cannot: " + e.getMessage();
            return ready
                    ? unread(key, priority, TakeOverPlan.Access.IN_CLUSTER_ONLY, how)
                    : unread(
                            key,
                            priority,
                            TakeOverPlan.Access.UNREADABLE,
                            e.getMessage() + ", and its state in the cluster is not READY");
        } catch (InputException e) {
            return unread(key, priority, TakeOverPlan.Access.UNREADABLE, Objects.toString(e.getMessage()));
        }
    }

    static boolean isServedBy(CatalogSource source, CatalogSource other) {
        String service = other.name().replace('.', '-') + "." + other.namespace();
        return other.spec().address().isEmpty()
                && source.spec().address().matches(Pattern.quote(service) + "(\\.svc[^:]*)?:\\d+");
    }

    private static Result unread(ObjectKey key, long priority, TakeOverPlan.Access access, String why) {
        return new Result(
                new TakeOverPlan.CatalogState(key, access, why), VisibleCatalog.unavailable(key, priority, why));
    }
}
