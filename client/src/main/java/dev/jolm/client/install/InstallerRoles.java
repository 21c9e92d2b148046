package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.FlagHintException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.ObjectNames;
import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.client.PreviewClient;
import dev.jolm.client.installed.InstalledOperator;
import dev.jolm.engine.preview.InstallerRulesPreview;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.kube.KubeClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * The roles and bindings that let an OperatorGroup's ServiceAccount install a package.
 *
 * @param preview the releases that they cover, and why others are not covered
 */
public record InstallerRoles(ObjectKey serviceAccount, InstallerRulesPreview preview, List<ObjectNode> manifests) {
    /**
     * If the package has a Subscription, the request's catalog, channel and version change only what they name.
     *
     * @param accountName empty for the ServiceAccount that the OperatorGroup names
     * @param addEdge whether the upgrade goes straight to the requested version
     */
    public static InstallerRoles of(KubeClient kube, InstallRequest request, String accountName, boolean addEdge) {
        String namespace = request.namespace();
        OperatorGroup group = InstallNamespace.read(kube, namespace)
                .group()
                .orElseThrow(() -> new FlagHintException(
                        "namespace " + namespace + " has no OperatorGroup, whose targets decide the roles;"
                                + " create it first, as in docs/guides/tenants.md, or name another namespace",
                        "-n"));
        ObjectKey account = accountName.isEmpty()
                ? group.serviceAccount()
                        .orElseThrow(() -> new FlagHintException(
                                group.describe()
                                        + " has no spec.serviceAccountName; set it, or name the ServiceAccount",
                                "--service-account"))
                : new ObjectKey(namespace, accountName);
        InstallerRulesPreview preview = new PreviewClient(kube)
                .installerRules(subscription(
                        kube,
                        addEdge
                                ? request.annotated(
                                        AddedUpgradeEdge.ANNOTATION,
                                        UpgradePreparer.edgeTo(
                                                        request.version(),
                                                        "--version",
                                                        InstalledOperator.find(kube, namespace, request.packageName()))
                                                .toString())
                                : request));
        // Namespace names have no dots, so this cannot be the name of another namespace's roles.
        String name = ObjectNames.valid(namespace + "." + account.name() + "." + request.packageName());
        List<ObjectNode> manifests = new ArrayList<>();
        preview.rules().forEach((scope, rules) -> {
            ApiType role = scope.isEmpty() ? BuiltInTypes.CLUSTER_ROLE : BuiltInTypes.ROLE;
            ApiType binding = scope.isEmpty() ? BuiltInTypes.CLUSTER_ROLE_BINDING : BuiltInTypes.ROLE_BINDING;
            manifests.add(RbacObjectHelpers.withRules(role.newObject(scope, name), rules));
            manifests.add(RbacObjectHelpers.bind(binding.newObject(scope, name), role, name, account));
        });
        return new InstallerRoles(account, preview, manifests);
    }

    private static Subscription subscription(KubeClient kube, InstallRequest request) {
        Optional<Subscription> existing = new InstallPreparer(kube).existing(request);
        if (existing.isEmpty()) {
            InstallablePackageInfo offer = InstallablePackageInfo.find(kube, request.namespace(), request);
            return InstallPreparer.subscription(request.namespace(), offer.catalog(), offer.channel(), request);
        }
        var edit = InstallPreparer.settings(new SubscriptionPatchBuilder(existing.get()), request);
        if (!request.catalog().isEmpty()) {
            ObjectKey catalog = InstallablePackageInfo.find(kube, request.namespace(), request)
                    .catalog();
            edit.specify("source", catalog.name()).specify("sourceNamespace", catalog.namespace());
        }
        return (request.channel().isEmpty() ? edit : edit.specify("channel", request.channel())).result();
    }
}
