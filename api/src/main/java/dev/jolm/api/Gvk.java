package dev.jolm.api;

/** An API's group, version and kind. The core group is empty. */
public record Gvk(
        @CrdRequiredField @CrdFieldDescription("API group.") String group,

        @CrdRequiredField @CrdFieldDescription("API version.")
        String version,

        @CrdRequiredField @CrdFieldDescription("Kind of the API's objects.")
        String kind) {

    public static Gvk of(String apiVersion, String kind) {
        int slash = apiVersion.indexOf('/');
        return new Gvk(slash < 0 ? "" : apiVersion.substring(0, slash), apiVersion.substring(slash + 1), kind);
    }

    public String apiVersion() {
        return group.isEmpty() ? version : group + "/" + version;
    }

    /** The form {@code Kind.version.group}, which kubectl accepts. */
    @Override
    public String toString() {
        return kind + "." + version + (group.isEmpty() ? "" : "." + group);
    }
}
