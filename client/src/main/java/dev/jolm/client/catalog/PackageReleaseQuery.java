package dev.jolm.client.catalog;

/**
 * Selects a package and one of its releases. Empty fields use the defaults: the catalog that an install would use, the
 * default channel (or one that has the version), and the channel head.
 *
 * @param namespace where it would be installed; empty for any catalog that the caller can see
 * @param catalog {@code name} or {@code namespace/name}
 * @param version a version or a release name
 */
public record PackageReleaseQuery(String namespace, String name, String catalog, String channel, String version) {
    public static PackageReleaseQuery of(String namespace, String name) {
        return new PackageReleaseQuery(namespace, name, "", "", "");
    }

    public PackageReleaseQuery from(String catalogName) {
        return new PackageReleaseQuery(namespace, name, catalogName, channel, version);
    }

    public PackageReleaseQuery at(String channelName, String versionOrRelease) {
        return new PackageReleaseQuery(namespace, name, catalog, channelName, versionOrRelease);
    }
}
