package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.api.KubeTime;
import dev.jolm.api.Labels;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.upgrade.UpgradePolicy;
import dev.jolm.cli.options.ConvertOption;
import dev.jolm.client.install.InstallRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code install} puts into the Subscription and the OperatorGroup. */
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
            description = "Default: the package's default channel, or else one that has the version.")
    String channel = "";

    @Option(
            names = "--version",
            paramLabel = "VERSION",
            description = "Pin it to a version or a range, such as 1.2.3 or 1.2.x.")
    String version = "";

    @Option(
            names = "--approval",
            paramLabel = "MODE",
            description = "Automatic (the default), or Manual: later plans wait for 'jolm approve'.")
    @Nullable
    Approval approval;

    @Option(
            names = "--target-namespaces",
            paramLabel = "NAME",
            split = ",",
            description =
                    "The namespaces to serve. Default: those of the namespace's OperatorGroup; else all, or its own if it cannot.")
    List<String> targets = new ArrayList<>();

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Serve all namespaces, or fail.")
    boolean everywhere;

    @Option(
            names = "--hold-new-permissions",
            description = "An automatic upgrade that widens its RBAC waits for approval.")
    boolean hold;

    @Option(
            names = "--on-failure",
            paramLabel = "ACTION",
            description = "rollback or stay (the default): what becomes of an upgrade that misses its deadline.")
    @Nullable
    OnFailure onFailure;

    @Option(names = "--upgrade-deadline", paramLabel = "DURATION", description = "That deadline. Default: 10m.")
    String deadline = "";

    @Option(
            names = "--uninstall-on-delete",
            description = "Deleting the Subscription removes the operator, as GitOps needs.")
    boolean uninstallOnDelete;

    @Mixin
    ConvertOption convert;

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
            throw new InputException("give either --all-namespaces or --target-namespaces");
        }
        if (!deadline.isEmpty() && KubeTime.duration(deadline).isZero()) {
            throw new InputException("--upgrade-deadline must be above zero, as in 15m");
        }
        InstallRequest request = InstallRequest.of(packageName)
                .from(catalog)
                .following(channel)
                .pinned(version)
                .approved(Objects.toString(approval, ""))
                .annotated(UpgradePolicy.HOLD_NEW_PERMISSIONS, hold ? "true" : "")
                .annotated(UpgradePolicy.ON_FAILURE, Objects.toString(onFailure, ""))
                .annotated(UpgradePolicy.DEADLINE, deadline)
                .annotated(Labels.ON_DELETE, uninstallOnDelete ? Labels.UNINSTALL : "")
                .annotated(RemovedApi.CONVERT, convert.isWanted() ? "true" : "");
        return everywhere || !targets.isEmpty() ? request.serving(targets) : request;
    }
}
