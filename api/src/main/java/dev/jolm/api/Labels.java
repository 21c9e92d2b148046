package dev.jolm.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;

/** Label and annotation keys that several parts of jolm share, and helpers for the owner labels. */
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

    /** The prefix of the annotations with which jolm extends OLM's API. */
    public static final String JOLM_PREFIX = "jolm.dev/";

    /** Names the CatalogSource for which jolm created a pod, Job or Service. */
    public static final String CATALOG = JOLM_PREFIX + "catalog-source";

    /** The name of the manager's own Deployment, ServiceAccount and Lease. */
    public static final String MANAGER_NAME = "jolm";

    /** The source component of the Events that the manager records. */
    public static final String EVENT_SOURCE = "operator-lifecycle-manager";

    /** On a Subscription, with the value {@link #UNINSTALL}: deleting it removes its operator. */
    public static final String ON_DELETE = JOLM_PREFIX + "on-delete";

    public static final String UNINSTALL = "uninstall";

    private static final int MAX_VALUE_LENGTH = 63;

    private Labels() {}

    /** Adds the label that makes jolm watch an object. Modifies the object in place. */
    public static ObjectNode managed(ObjectNode object) {
        object.withObject("/metadata/labels").put(MANAGED, "true");
        return object;
    }

    /** Adds the managed label and the three owner labels. Modifies the object in place. */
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

    /** An owner's key as it appears in owner labels. A name that is too long for a label is shortened. */
    public static ObjectKey ownerKey(ObjectKey owner) {
        return new ObjectKey(owner.namespace(), value(owner.name()));
    }

    /** An object name as a label value. A name that is too long is truncated and ends in a hash to keep it unique. */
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
