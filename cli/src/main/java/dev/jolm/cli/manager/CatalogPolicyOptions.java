package dev.jolm.cli.manager;

import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.manager.source.CatalogPolicy;
import dev.jolm.manager.source.TenantCatalogMode;
import dev.jolm.registry.oci.AllowedRegistries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The manager's options that say what catalogs may do. */
final class CatalogPolicyOptions {
    @Option(
            names = "--tenant-catalogs",
            paramLabel = "authorized|scoped|trusted",
            description =
                    "With authorized, writing a catalog takes the ClusterRole jolm-trusted-installer. With scoped, one"
                            + " outside the global namespace does not, and installs only through an OperatorGroup's"
                            + " ServiceAccount. With trusted, only RBAC decides. Default: authorized.")
    TenantCatalogMode tenants = TenantCatalogMode.authorized;

    @Option(
            names = "--allowed-registries",
            paramLabel = "PREFIX",
            split = ",",
            description = "Use only catalog and bundle images below these HOST[:PORT][/PATH]. Default: any.")
    List<String> allowed = new ArrayList<>();

    @Option(
            names = "--helper-image",
            paramLabel = "REF",
            description = "jolm's own image, to read images that only a node can pull. Default: JOLM_IMAGE, or none.")
    @Nullable
    String helperImage;

    /** @throws InputException if a value cannot be used */
    CatalogPolicy policy(Map<String, String> environment, boolean inCluster) {
        String helper = helperImage == null ? environment.getOrDefault("JOLM_IMAGE", "") : helperImage;
        if (!helper.isEmpty()) {
            RegistryOptions.reference(helper);
        }
        return new CatalogPolicy(tenants, AllowedRegistries.parse(allowed), inCluster, helper);
    }
}
