package dev.jolm.planner.plan;

/**
 * One bundle of a plan, with all that the resolution decided about it.
 *
 * @param replaces the value for the CSV's {@code spec.replaces}
 * @param properties the text of the CSV's properties annotation
 * @param dependency whether it needs a Subscription made for it
 */
public record Release(BundleRef bundle, String channel, String replaces, String properties, boolean dependency) {
    public String name() {
        return bundle.name();
    }
}
