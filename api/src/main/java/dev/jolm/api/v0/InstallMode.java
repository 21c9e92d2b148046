package dev.jolm.api.v0;

import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The kinds of target namespace sets that an OperatorGroup can have. */
public enum InstallMode {
    OwnNamespace,
    SingleNamespace,
    MultiNamespace,
    AllNamespaces;

    /** An item of a CSV's {@code spec.installModes}. */
    public record Support(
            @CrdRequiredField @CrdFieldDescription("OwnNamespace, SingleNamespace, MultiNamespace or AllNamespaces.")
            String type,

            @CrdRequiredField boolean supported) {}

    public static Set<InstallMode> supported(List<Support> declared) {
        Set<InstallMode> modes = EnumSet.allOf(InstallMode.class);
        modes.removeIf(mode -> !declared.contains(new Support(mode.name(), true)));
        return modes;
    }

    /** The modes that an operator in {@code namespace} needs for these targets; {@code [""]} is every namespace. */
    public static Set<InstallMode> needed(String namespace, List<String> targets) {
        if (targets.contains("")) {
            return EnumSet.of(AllNamespaces);
        }
        Set<InstallMode> modes =
                targets.contains(namespace) ? EnumSet.of(OwnNamespace) : EnumSet.noneOf(InstallMode.class);
        if (targets.size() > 1) {
            modes.add(MultiNamespace);
        } else if (targets.size() == 1 && modes.isEmpty()) {
            modes.add(SingleNamespace);
        }
        return modes;
    }
}
