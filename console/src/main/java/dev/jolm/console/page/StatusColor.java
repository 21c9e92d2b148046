package dev.jolm.console.page;

/** The colour of a state. Each constant is a CSS class, and is always shown with text. */
public enum StatusColor {
    good,
    busy,
    warn,
    bad,
    plain;

    /** Maps commonly used phase and state names. */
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
