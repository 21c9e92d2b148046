package dev.jolm.resolver;

/**
 * A catalog's notice about what a Subscription has installed.
 *
 * @param type the type of its condition
 * @param message the message of its condition, such as {@code olm.package/etcd: use etcd-next}
 */
public record Deprecation(Type type, String message) {
    public enum Type {
        PackageDeprecated,
        ChannelDeprecated,
        BundleDeprecated
    }
}
