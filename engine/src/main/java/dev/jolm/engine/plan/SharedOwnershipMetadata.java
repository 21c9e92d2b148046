package dev.jolm.engine.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.render.BundleObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Records on an object which operator installs use it (its "users"). Each user has an annotation. A namespaced object
 * also has an owner reference to each, so it is garbage collected with the last one. One user, the writer, decides its
 * content.
 */
public final class SharedOwnershipMetadata {
    /** The annotation that names the CSV whose content the object has. */
    public static final String WRITER = Labels.JOLM_PREFIX + "written-for";

    /** The field manager with which upstream OLM writes bundle objects. */
    public static final String UPSTREAM_FIELD_MANAGER = "catalog";

    private static final String PACKAGE = Labels.JOLM_PREFIX + "package";
    private static final String PACKAGE_VERSION = Labels.JOLM_PREFIX + "package-version";
    private static final String ADOPTED = Labels.JOLM_PREFIX + "adopted";
    private static final String CSV_KIND = ClusterServiceVersion.TYPE.kind();

    private SharedOwnershipMetadata() {}

    /** The keys of the CSVs that an object lists as users, including CSVs that no longer exist. */
    public static Set<ObjectKey> users(Resource live) {
        Set<ObjectKey> users = listedUsers(live);
        live.owners().stream()
                .filter(owner -> owner.kind().equals(CSV_KIND))
                .forEach(owner -> users.add(new ObjectKey(live.namespace(), owner.name())));
        Labels.owner(live, ClusterServiceVersion.TYPE).ifPresent(users::add);
        return users;
    }

    /** Only the users that an InstallPlan recorded in annotations, without other owners. */
    public static Set<ObjectKey> listedUsers(Resource live) {
        Set<ObjectKey> users = new TreeSet<>();
        live.metadata().path("annotations").forEachEntry((key, value) -> {
            if (key.startsWith(Labels.INSTALLED_ALONGSIDE_PREFIX)) {
                users.add(ObjectKey.parse(value.asText()));
            }
        });
        return users;
    }

    /** Whether a jolm InstallPlan wrote the object. */
    public static boolean isFromBundle(Resource live) {
        return live.annotation(PACKAGE).isPresent();
    }

    /**
     * Whether the object came from a bundle, including one that upstream OLM installed.
     *
     * @param whole the full object, including managed fields
     */
    public static boolean wasShipped(Resource whole) {
        return isFromBundle(whole)
                || !listedUsers(whole).isEmpty()
                || Json.items(whole.metadata().path("managedFields"))
                        .anyMatch(entry -> entry.path("manager").asText().equals(UPSTREAM_FIELD_MANAGER));
    }

    /** Whether jolm or upstream OLM created the object, for any purpose. */
    static boolean isManaged(Resource live) {
        return isFromBundle(live)
                || live.label(Labels.MANAGED).orElse("").equals("true")
                || !users(live).isEmpty();
    }

    public static Optional<ObjectKey> writer(Resource live) {
        return live.annotation(WRITER).map(ObjectKey::parse);
    }

    /** The package whose content the object has. */
    public static Optional<String> packageOf(Resource live) {
        return live.annotation(PACKAGE);
    }

    public static Optional<Version> versionOf(Resource live) {
        return live.annotation(PACKAGE_VERSION).flatMap(Version::strict);
    }

    /** Whether the object existed before any operator that uses it. */
    public static boolean isAdopted(Resource live) {
        return live.annotation(ADOPTED).isPresent();
    }

    /** Whether the object's writer is an older release of this install's package in another namespace. */
    public static boolean isFromOlderRelease(Resource live, OwningRelease install, List<OwningRelease> users) {
        return users.stream()
                .anyMatch(user -> writer(live).equals(Optional.of(user.csv()))
                        && install.samePackage(user)
                        && !install.supersedes(user)
                        && user.version().compareTo(install.version()) < 0);
    }

    /** The object to apply when an install is its writer. */
    public static ObjectNode claim(BundleObject bundleObject, OwningRelease install, @Nullable Resource live) {
        ObjectNode object = Labels.managed(bundleObject.json().deepCopy());
        ObjectNode annotations = object.withObject("/metadata/annotations")
                .put(PACKAGE, install.packageName())
                .put(PACKAGE_VERSION, install.version().toString())
                .put(WRITER, install.csv().toString())
                .put(Labels.installedAlongside(install.csv()), install.csv().toString());
        OwnerReference owner = install.owner();
        if (bundleObject.isCrd()) {
            return object;
        }
        if (live != null && existedBefore(bundleObject, live)) {
            annotations.put(ADOPTED, "true");
        } else if (!bundleObject.type().namespaced()) {
            Labels.ownedBy(CSV_KIND, install.csv(), object);
        } else if (owner != null) {
            owner.addTo(object);
        }
        return object;
    }

    /** Adds the other users and the component labels to an object returned by {@link #claim}. */
    public static void keepUsers(ObjectNode object, Resource live, List<OwningRelease> users) {
        boolean owned = object.path("metadata").has("ownerReferences");
        for (OwningRelease user : users) {
            object.withObject("/metadata/annotations")
                    .put(Labels.installedAlongside(user.csv()), user.csv().toString());
            OwnerReference owner = user.owner();
            if (owned && owner != null) {
                owner.addTo(object);
            }
        }
        live.labels().forEach((key, value) -> {
            if (key.startsWith(Labels.COMPONENT_PREFIX)) {
                object.withObject("/metadata/labels").put(key, value);
            }
        });
    }

    /**
     * The merge patch that adds an install to an object's users without changing its content; empty if nothing changes.
     *
     * @param newInstall whether this is a new install. A running operator may itself have created an unlabelled CRD
     */
    public static Optional<ObjectNode> join(
            BundleObject bundleObject, OwningRelease install, Resource live, boolean newInstall) {
        ObjectNode patch = Json.object();
        String listed = Labels.installedAlongside(install.csv());
        if (live.annotation(listed).isEmpty()) {
            patch.withObject("/metadata/annotations").put(listed, install.csv().toString());
        }
        if (!live.label(Labels.MANAGED).orElse("").equals("true")) {
            Labels.managed(patch);
            if ((newInstall || !bundleObject.isCrd()) && existedBefore(bundleObject, live)) {
                patch.withObject("/metadata/annotations").put(ADOPTED, "true");
            }
        }
        OwnerReference owner = install.owner();
        if (owner != null
                && bundleObject.type().namespaced()
                && !existedBefore(bundleObject, live)
                && live.owners().stream().noneMatch(other -> other.uid().equals(owner.uid()))) {
            live.owners().forEach(other -> other.addTo(patch));
            owner.addTo(patch).withObject("/metadata").put("resourceVersion", live.resourceVersion());
        }
        return patch.isEmpty() ? Optional.empty() : Optional.of(patch);
    }

    /** The merge patch that removes an install from a cluster-scoped object and transfers ownership to another user. */
    public static ObjectNode transferToUser(Resource live, ObjectKey removed, OwningRelease newOwner) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").putNull(Labels.installedAlongside(removed));
        if (Labels.owner(live, ClusterServiceVersion.TYPE).equals(Optional.of(Labels.ownerKey(removed)))) {
            Labels.ownedBy(CSV_KIND, newOwner.csv(), patch);
        }
        return patch;
    }

    /**
     * The merge patch that transfers a namespaced object from an install to the release that replaces it.
     *
     * @param successor null if it is not installed yet, in which case it claims the object later
     */
    public static ObjectNode transferToSuccessor(
            Resource live, ObjectKey removed, @Nullable ClusterServiceVersion successor) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata")
                .put("resourceVersion", live.resourceVersion())
                .putArray("ownerReferences");
        ObjectNode annotations = patch.withObject("/metadata/annotations").putNull(Labels.installedAlongside(removed));
        live.owners().stream().filter(owner -> !owner.kind().equals(CSV_KIND)).forEach(owner -> owner.addTo(patch));
        if (successor != null) {
            annotations.put(
                    Labels.installedAlongside(successor.key()), successor.key().toString());
            OwnerReference.plain(successor).addTo(patch);
        }
        return patch;
    }

    /** An object that held user data before the install must not be deleted with the operator. */
    private static boolean existedBefore(BundleObject bundleObject, Resource live) {
        return live.annotation(ADOPTED).isPresent()
                || (bundleObject.bundleKind().holdsData() && !isManaged(live));
    }

    /** Whether an object is deleted with this CSV: it has no other user and did not exist before the install. */
    public static boolean isDeletedWith(Resource live, ObjectKey csv) {
        return live.annotation(ADOPTED).isEmpty() && users(live).equals(Set.of(csv));
    }
}
