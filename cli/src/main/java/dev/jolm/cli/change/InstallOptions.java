package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.cli.options.ConvertRemovedApisOption;
import dev.jolm.client.install.InstallRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code install} options that configure the Subscription and the OperatorGroup. */
final class InstallOptions {
    @Option(
            names = "--catalog",
            paramLabel = "NAME",
            description =
                    "The CatalogSource, as NAME or NAMESPACE/NAME. Default: the one that the package API prefers.")
    String catalog = "";

    @Option(
            names = "--channel",
            paramLabel = "NAME",
            description = "Default: the package's default channel, or one that has the version.")
    String channel = "";

    @Option(
            names = "--version",
            paramLabel = "VERSION",
            description = "Pin to a version or a range, such as 1.2.3 or 1.2.x.")
    String version = "";

    @Option(
            names = "--approval",
            paramLabel = "MODE",
            description = "Automatic (the default), or Manual: later InstallPlans wait for 'jolm approve'.")
    @Nullable
    Approval approval;

    @Option(
            names = "--target-namespaces",
            paramLabel = "NAME",
            split = ",",
            description =
                    "The target namespaces. Default: those of the existing OperatorGroup; otherwise all namespaces if supported, or its own.")
    List<String> targets = new ArrayList<>();

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Target all namespaces, and fail if that is not possible.")
    boolean everywhere;

    @Option(
            names = "--hold-new-permissions",
            description = "Require approval for automatic upgrades that add RBAC permissions.")
    boolean hold;

    @Option(
            names = "--on-failure",
            paramLabel = "ACTION",
            description = "What to do when an upgrade misses its deadline: rollback or stay (the default).")
    @Nullable
    OnFailure onFailure;

    @Option(
            names = "--upgrade-deadline",
            paramLabel = "DURATION",
            description = "How long an upgrade may take. Default: 10m.")
    String deadline = "";

    @Option(
            names = "--uninstall-on-delete",
            description = "Uninstall the operator when its Subscription is deleted, for GitOps.")
    boolean uninstallOnDelete;

    @Mixin
    ConvertRemovedApisOption convert;

    @Mixin
    DeploymentOptions deployments;

    enum Approval {
        Automatic,
        Manual
    }

    enum OnFailure {
        rollback,
        stay
    }

    InstallRequest request(String packageName) {
        if (everywhere && !targets.isEmpty()) {
            throw new InputException("use either --all-namespaces or --target-namespaces, not both");
        }
        if (!deadline.isEmpty() && KubeTimeFormat.duration(deadline).isZero()) {
            throw new InputException("--upgrade-deadline must be greater than zero, such as 15m");
        }
        InstallRequest request = InstallRequest.of(packageName)
                .from(catalog)
                .following(channel)
                .pinned(version)
                .approved(Objects.toString(approval, ""))
                .annotated(UpgradeAnnotations.HOLD_NEW_PERMISSIONS, hold ? "true" : "")
                .annotated(UpgradeAnnotations.ON_FAILURE, Objects.toString(onFailure, ""))
                .annotated(UpgradeAnnotations.DEADLINE, deadline)
                .annotated(Labels.ON_DELETE, uninstallOnDelete ? Labels.UNINSTALL : "")
                .annotated(RemovedApi.CONVERT, convert.isWanted() ? "true" : "")
                .withAnnotations(deployments.annotations());
        return everywhere || !targets.isEmpty() ? request.targeting(targets) : request;
    }
}
