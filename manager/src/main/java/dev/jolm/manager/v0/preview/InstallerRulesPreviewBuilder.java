package dev.jolm.manager.v0.preview;

import dev.jolm.api.Problem;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.permission.InstallerRuleCollector;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.preview.InstallerRulesPreview;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import dev.jolm.manager.v0.subscription.PreviewedInstallPlans;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Works out which permissions the OperatorGroup's ServiceAccount needs for a Subscription's releases. */
record InstallerRulesPreviewBuilder(
        OlmCaches olm,
        CacheRegistry cacheRegistry,
        TenantCatalogAuthorizer tenancy,
        OperatorGroup group,
        NonBlockingBundleReader bundles) {

    InstallerRulesPreview of(PreviewedInstallPlans previewed) {
        var collector = new InstallerRuleCollector(group.namespace(), cacheRegistry.apis()::find);
        List<String> releases = new ArrayList<>();
        List<Problem> problems = new ArrayList<>(previewed.problems());
        BiConsumer<ClusterServiceVersion, RenderedBundle> add = (csv, bundle) -> {
            releases.add(csv.name());
            CsvValidator.of(csv)
                    .ifPresentOrElse(
                            defect -> problems.add(new Problem(
                                    InstallPlanProblem.Reason.InvalidCsv, csv.name() + ": " + defect.message())),
                            () -> collector.add(
                                    bundle, tenancy.requiresServiceAccount(csv), tenancy.scopesTargetsOf(csv)));
        };
        previewed.subscriptions().stream()
                .flatMap(one -> olm.csvs.get(one.namespace(), one.status().installedCSV()).stream())
                .filter(csv -> !csv.isCopy())
                .forEach(csv -> add.accept(csv, installed(csv)));
        for (PreviewedInstallPlans.Step step : previewed.steps()) {
            for (RenderedRelease planned : RenderedRelease.allOf(step.releases(), bundles::read, group)) {
                add.accept(planned.csv(), planned.bundle());
                if (planned.release().dependency()) {
                    collector.addDependency();
                }
            }
        }
        return new InstallerRulesPreview(releases, releases.isEmpty() ? Map.of() : collector.rules(), problems);
    }

    private RenderedBundle installed(ClusterServiceVersion csv) {
        return RenderedBundle.of(
                BundleRef.of(csv).map(bundles::read).orElseGet(() -> new BundleManifests(csv, List.of())),
                TargetNamespaceCalculator.forCsv(csv, group),
                RenderConfig.DEFAULT);
    }
}
