package dev.jolm.client.catalog;

/**
 * Which package to look at, and which of its releases. Empty parts take the default: the catalog that an install would
 * use, the default channel or else one that has the version, and the channel's head.
 *
 * @param namespace where it would be installed; empty for any catalog that the caller may see
 * @param catalog {@code name} or {@code namespace/name}
 * @param version a version or a release's name
 */
public record PackageSelector(String namespace, String name, String catalog, String channel, String version) {
    public static PackageSelector of(String namespace, String name) {
        return new PackageSelector(namespace, name, "", "", "");
    }

    public PackageSelector from(String catalogName) {
        return new PackageSelector(namespace, name, catalogName, channel, version);
    }

    public PackageSelector at(String channelName, String versionOrRelease) {
        return new PackageSelector(namespace, name, catalog, channelName, versionOrRelease);
    }
}
