package dev.jolm.client.install;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;

/**
 * Marks the OperatorGroups and CatalogSources that {@code install} creates, so that {@code uninstall} can delete them.
 */
public final class InstalledForAnnotation {
    /** The value is the package name. */
    public static final String INSTALLED_FOR = Labels.JOLM_PREFIX + "installed-for";

    private InstalledForAnnotation() {}

    public static boolean isFor(Resource object, String packageName) {
        return object.annotation(INSTALLED_FOR).filter(packageName::equals).isPresent();
    }

    static ObjectNode marked(ObjectNode object, String packageName) {
        ObjectNode copy = object.deepCopy();
        copy.withObject("/metadata/annotations").put(INSTALLED_FOR, packageName);
        return copy;
    }
}
