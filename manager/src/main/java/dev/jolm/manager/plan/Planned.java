package dev.jolm.manager.plan;

import dev.jolm.catalog.Manifests;
import dev.jolm.model.KubeObject;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.group.Membership;
import dev.jolm.planner.plan.DependencySubscription;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.RenderedBundle;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One release of a plan, rendered for the plan's namespace and group. */
record Planned(Release release, RenderedBundle bundle, ClusterServiceVersion csv, Map<String, String> labels) {
    static Planned of(Release release, Manifests manifests, OperatorGroup group) {
        RenderedBundle bundle = RenderedBundle.of(manifests, group.namespace());
        Map<String, String> labels = Map.of(ComponentLabel.of(release.bundle().packageName(), group.namespace()), "");
        return new Planned(
                release,
                bundle,
                ClusterServiceVersion.of(bundle.csvFor(release, labels, Membership.annotations(group))),
                labels);
    }

    String name() {
        return release.name();
    }

    List<Part> crds() {
        return bundle.parts().stream().filter(Part::isCrd).toList();
    }

    List<Part> otherParts() {
        return bundle.parts().stream().filter(part -> !part.isCrd()).toList();
    }

    Optional<KubeObject> subscription(InstallPlan plan) {
        return release.dependency()
                ? Optional.of(new KubeObject(DependencySubscription.render(release, plan.key())))
                : Optional.empty();
    }
}
