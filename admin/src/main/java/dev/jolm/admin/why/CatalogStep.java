package dev.jolm.admin.why;

import dev.jolm.admin.why.Explanation.State;
import dev.jolm.kube.Selection;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.Subscription;
import java.util.List;

/** The CatalogSource that a Subscription names. */
final class CatalogStep {
    private static final int MOST_LISTED = 8;

    private CatalogStep() {}

    static Step of(Sight sight, Subscription subscription) {
        Key key = subscription.catalog();
        Sight.Lookup found = sight.get(CatalogSource.TYPE, key);
        boolean unseen = Condition.find(subscription.status().conditions(), "CatalogSourcesUnhealthy")
                .filter(health -> health.holds() && health.message().endsWith(key + " missing"))
                .isPresent();
        if (found.hidden() && !unseen) {
            return Step.hidden(CatalogSource.TYPE, key.toString());
        }
        if (found.object().isEmpty()) {
            return missing(sight, subscription);
        }
        if (unseen && !key.namespace().equals(subscription.namespace())) {
            return Step.of(
                            CatalogSource.TYPE,
                            key.toString(),
                            State.Failed,
                            "not visible from " + subscription.namespace())
                    .because(
                            "CatalogNotVisible",
                            "CatalogSource " + key + " is neither in namespace " + subscription.namespace()
                                    + " nor in the global catalog namespace",
                            "create it in one of those, and set the Subscription's spec.sourceNamespace to match");
        }
        return state(CatalogSource.of(found.object().get().json()));
    }

    /** The Subscription's status lists the catalogs that it sees, which takes no further rights. */
    private static Step missing(Sight sight, Subscription subscription) {
        Key key = subscription.catalog();
        List<Key> seen = subscription.status().catalogHealth().stream()
                .map(health -> health.catalogSourceRef().key())
                .filter(other -> !other.equals(key))
                .toList();
        List<Key> known = seen.isEmpty()
                ? sight.glance(CatalogSource.TYPE, Selection.in(key.namespace()).onlyMetadata()).stream()
                        .map(Resource::key)
                        .toList()
                : seen;
        String hint = Text.nearest(key.name(), known.stream().map(Key::name).toList())
                .flatMap(name -> known.stream()
                        .filter(other -> other.name().equals(name))
                        .findFirst())
                .map(meant -> "; did you mean " + meant + "?")
                .orElse(known.isEmpty() ? "" : "; there are " + Text.list(known, MOST_LISTED));
        return Step.of(CatalogSource.TYPE, key.toString(), State.Failed, "does not exist")
                .because(
                        "CatalogNotFound",
                        "CatalogSource " + key + " does not exist" + hint,
                        "correct the Subscription's spec.source and spec.sourceNamespace, or create the CatalogSource");
    }

    private static Step state(CatalogSource catalog) {
        String state = catalog.text("/status/connectionState/lastObservedState");
        String name = catalog.key().toString();
        if (state.equals("READY") || state.equals("IDLE")) {
            return Step.of(CatalogSource.TYPE, name, State.OK, state);
        }
        String said = catalog.status().message();
        String detail = state.isEmpty() ? "not read yet" : state;
        return Step.of(
                        CatalogSource.TYPE,
                        name,
                        state.equals("TRANSIENT_FAILURE") || !said.isEmpty() ? State.Failed : State.Waiting,
                        detail)
                .because(
                        "CatalogNotReady",
                        "CatalogSource " + name + " is not ready: " + (said.isEmpty() ? detail : said),
                        said.isEmpty()
                                ? "check its spec.image or spec.address, that the OLM runs, and any pod of it: kubectl -n "
                                        + catalog.namespace() + " get pods -l olm.catalogSource=" + catalog.name()
                                : "");
    }
}
