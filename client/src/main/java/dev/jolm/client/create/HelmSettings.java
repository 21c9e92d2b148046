package dev.jolm.client.create;

import java.util.List;

/**
 * How to render a chart.
 *
 * @param namespace the release's namespace
 * @param flags for {@code helm template}, such as {@code --set=a=b}
 */
public record HelmSettings(String releaseName, String namespace, List<String> flags) {}
