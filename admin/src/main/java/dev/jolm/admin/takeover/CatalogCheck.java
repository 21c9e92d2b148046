package dev.jolm.admin.takeover;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.Spool;
import dev.jolm.kube.Kube;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.api.CatalogConnectionState;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.Images;
import dev.jolm.registry.oci.NoCatalogException;
import dev.jolm.registry.source.CatalogLoader;
import dev.jolm.resolver.VisibleCatalog;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads catalogs from this machine, with the credentials that the manager will have. */
final class CatalogCheck {
    /** A catalog's verdict, and its content if it was read. */
    record Result(Survey.CatalogState state, VisibleCatalog visible) {}

    private final CatalogLoader loader;
    private final Images images;
    private final Spool spool;

    CatalogCheck(Kube kube, Images images, Spool spool) {
        this.loader = new CatalogLoader(kube::get);
        this.images = images;
        this.spool = spool;
    }

    static Result missing(Key key) {
        return unread(key, 0, Survey.Access.UNREADABLE, "it does not exist");
    }

    /** What only the cluster can reach passes if upstream reads it there. What jolm finds malformed never does. */
    Result check(CatalogSource source, List<CatalogSource> all) throws InterruptedException {
        Key key = source.key();
        long priority = source.spec().priority();
        boolean ready = source.isIn(CatalogConnectionState.READY);
        Optional<CatalogSource> host =
                all.stream().filter(other -> isServedBy(source, other)).findFirst();
        if (host.isPresent()) {
            return unread(
                    key,
                    priority,
                    Survey.Access.UNREADABLE,
                    "its address is the Service of " + host.get().describe()
                            + ", which goes with upstream, so give it that one's spec.image instead");
        }
        try {
            Catalog content = loader.load(source, images, spool).catalog();
            return new Result(
                    new Survey.CatalogState(
                            key,
                            Survey.Access.READ,
                            content.packages().size() + (content.packages().size() == 1 ? " package" : " packages")),
                    VisibleCatalog.of(key, priority, content));
        } catch (RegistryException e) {
            String how = e instanceof NoCatalogException
                    ? "jolm will run it as a pod, as upstream does"
                    : "upstream reads it, but this machine cannot: " + e.getMessage();
            return ready
                    ? unread(key, priority, Survey.Access.IN_CLUSTER_ONLY, how)
                    : unread(
                            key,
                            priority,
                            Survey.Access.UNREADABLE,
                            e.getMessage() + ", and its state in the cluster is not READY");
        } catch (InputException e) {
            return unread(key, priority, Survey.Access.UNREADABLE, Objects.toString(e.getMessage()));
        }
    }

    private static boolean isServedBy(CatalogSource source, CatalogSource other) {
        String service = other.name().replace('.', '-') + "." + other.namespace();
        return other.spec().address().isEmpty()
                && source.spec().address().matches(Pattern.quote(service) + "(\\.svc[^:]*)?:\\d+");
    }

    private static Result unread(Key key, long priority, Survey.Access access, String why) {
        return new Result(new Survey.CatalogState(key, access, why), VisibleCatalog.unavailable(key, priority, why));
    }
}
