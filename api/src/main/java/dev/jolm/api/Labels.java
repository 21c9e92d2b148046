package dev.jolm.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** The keys of labels and annotations that more than one part of jolm reads, and the ownership they express. */
public final class Labels {
    public static final String MANAGED = "olm.managed";
    public static final String OWNER = "olm.owner";
    public static final String OWNER_NAMESPACE = "olm.owner.namespace";
    public static final String OWNER_KIND = "olm.owner.kind";
    public static final String COPIED_FROM = "olm.copiedFrom";
    public static final String COMPONENT_PREFIX = "operators.coreos.com/";

    public static final String CSV_FINALIZER = "operators.coreos.com/csv-cleanup";

    public static final String OPERATOR_GROUP = "olm.operatorGroup";
    public static final String OPERATOR_NAMESPACE = "olm.operatorNamespace";
    public static final String TARGET_NAMESPACES = "olm.targetNamespaces";
    public static final String PROVIDED_APIS = "olm.providedAPIs";
    public static final String PROPERTIES = "operatorframework.io/properties";
    public static final String GENERATED_BY = "olm.generated-by";
    public static final String INSTALLED_ALONGSIDE_PREFIX = "operatorframework.io/installed-alongside-";

    /** What jolm adds to OLM's API is annotations with this prefix. */
    public static final String JOLM_PREFIX = "jolm.dev/";

    /** Names the CatalogSource that jolm made a pod, Job or Service for. */
    public static final String CATALOG = JOLM_PREFIX + "catalog-source";

    /** The name of the manager's own Deployment, service account and Lease. */
    public static final String MANAGER_NAME = "jolm";

    /** The source component of the Events that the manager records. */
    public static final String EVENT_SOURCE = "operator-lifecycle-manager";

    /** On a Subscription, with the value {@link #UNINSTALL}: deleting it removes its operator. */
    public static final String ON_DELETE = JOLM_PREFIX + "on-delete";

    public static final String UNINSTALL = "uninstall";

    private static final int MAX_VALUE_LENGTH = 63;

    private Labels() {}

    /** Marks an object under construction as one that jolm watches. */
    public static ObjectNode managed(ObjectNode object) {
        object.withObject("/metadata/labels").put(MANAGED, "true");
        return object;
    }

    /** Adds the managed label and the three owner labels to an object under construction. */
    public static ObjectNode ownedBy(Resource owner, ObjectNode object) {
        return ownedBy(owner.kind(), owner.key(), object);
    }

    /** As above, for an owner that need not exist. */
    public static ObjectNode ownedBy(String kind, ObjectKey owner, ObjectNode object) {
        managed(object)
                .withObject("/metadata/labels")
                .put(OWNER, value(owner.name()))
                .put(OWNER_NAMESPACE, owner.namespace())
                .put(OWNER_KIND, kind);
        return object;
    }

    /** The {@link #ownerKey} that an object's owner labels name, if they name an owner of this kind. */
    public static Optional<ObjectKey> owner(Resource object, ApiType ownerType) {
        return object.label(OWNER_KIND)
                .filter(ownerType.kind()::equals)
                .flatMap(kind -> object.label(OWNER))
                .map(name -> new ObjectKey(object.label(OWNER_NAMESPACE).orElse(""), name));
    }

    /** An owner's key as owner labels spell it: its own, unless the name is too long for a label. */
    public static ObjectKey ownerKey(ObjectKey owner) {
        return new ObjectKey(owner.namespace(), value(owner.name()));
    }

    /** An object name as a label value. One that is too long is cut, and ends in a hash to keep it distinct. */
    public static String value(String name) {
        return name.length() <= MAX_VALUE_LENGTH
                ? name
                : name.substring(0, MAX_VALUE_LENGTH - 9) + "-"
                        + Hashes.sha256(name).substring(0, 8);
    }

    /** The annotation by which a CRD records that it was installed with this CSV; the value is the CSV's key. */
    public static String installedAlongside(ObjectKey csv) {
        return INSTALLED_ALONGSIDE_PREFIX + Hashes.fnv1a(csv.toString());
    }
}
