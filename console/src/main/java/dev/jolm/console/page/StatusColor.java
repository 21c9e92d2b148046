package dev.jolm.console.page;

/** How a state is coloured. Each is a class of the stylesheet, and always comes with words. */
public enum StatusColor {
    good,
    busy,
    warn,
    bad,
    plain;

    /** By the words that phases and states commonly use. */
    public static StatusColor of(String state) {
        return switch (state) {
            case "Healthy", "Succeeded", "Complete", "Ready", "Available", "Running", "OK", "Installed" -> good;
            case "Pending", "InstallReady", "Installing", "Upgrading", "Replacing", "Connecting", "Waiting" -> busy;
            case "NeedsApproval", "RequiresApproval", "Degraded", "RolledBack", "Not ready", "Not available" -> warn;
            case "Failed", "Failing", "Error", "Abandoned" -> bad;
            default -> plain;
        };
    }
}
