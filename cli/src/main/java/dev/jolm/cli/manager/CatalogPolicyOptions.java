package dev.jolm.cli.manager;

import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.registry.oci.AllowedRegistries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The manager's options that restrict catalogs. */
final class CatalogPolicyOptions {
    @Option(
            names = "--tenant-catalogs",
            paramLabel = "authorized|scoped|trusted",
            description =
                    "With authorized, writing a catalog requires the ClusterRole jolm-trusted-installer. With scoped, a catalog"
                            + " outside the global namespace does not, but installs only through an OperatorGroup's"
                            + " ServiceAccount. With trusted, only RBAC applies. Default: authorized.")
    TenantCatalogMode tenants = TenantCatalogMode.authorized;

    @Option(
            names = "--allowed-registries",
            paramLabel = "PREFIX",
            split = ",",
            description = "Allow only catalog and bundle images under these HOST[:PORT][/PATH] prefixes. Default: any.")
    List<String> allowed = new ArrayList<>();

    @Option(
            names = "--helper-image",
            paramLabel = "REF",
            description =
                    "jolm's own image, used to read images that only a node can pull. Default: JOLM_IMAGE, or none.")
    @Nullable
    String helperImage;

    @Option(
            names = "--global-pull-secret",
            paramLabel = "NAME",
            description =
                    "A pull Secret in the global namespace, for all catalogs and their bundles except scoped ones.")
    String globalPullSecret = "";

    /** @throws InputException if a value is invalid */
    CatalogSourceRestrictions policy(Map<String, String> environment, boolean inCluster) {
        String helper = helperImage == null ? environment.getOrDefault("JOLM_IMAGE", "") : helperImage;
        if (!helper.isEmpty()) {
            RegistryOptions.reference(helper);
        }
        if (!globalPullSecret.isEmpty()) {
            RunManagerCommand.requireSecretName("--global-pull-secret", globalPullSecret);
        }
        return new CatalogSourceRestrictions(
                tenants, AllowedRegistries.parse(allowed), inCluster, helper, globalPullSecret);
    }
}
