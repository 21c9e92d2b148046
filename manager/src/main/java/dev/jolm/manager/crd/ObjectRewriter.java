package dev.jolm.manager.crd;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.ApiType;
import dev.jolm.model.Crd;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.Text;
import dev.jolm.planner.crd.SchemaDiff;
import dev.jolm.planner.crd.SchemaPruning;
import dev.jolm.planner.crd.StorageMigration;
import java.util.List;

/** Has the API server store one object again, in the storage version, unless that would lose a value. */
final class ObjectRewriter {
    private static final int VALUES_NAMED = 3;

    private final Kube kube;
    private final Crd crd;
    private final StorageMigration migration;
    private final ApiType target;
    private final List<String> versionsAtRisk;

    ObjectRewriter(Kube kube, Crd crd, StorageMigration migration) {
        this.kube = kube;
        this.crd = crd;
        this.migration = migration;
        this.target = crd.type(migration.to());
        this.versionsAtRisk = crd.storedVersions().stream()
                .filter(version -> !version.equals(migration.to()) && crd.serves(version))
                .filter(version -> crd.hasWebhook()
                        || !SchemaDiff.lostFields(crd.pruningSchema(version), crd.pruningSchema(migration.to()))
                                .isEmpty())
                .toList();
    }

    /** @throws InputException if the object cannot be migrated, with the cause and the remedy */
    void rewrite(Key key) {
        String object = target.kind() + " " + key;
        try {
            for (String version : versionsAtRisk) {
                List<String> lost = lostValues(key, version);
                if (!lost.isEmpty()) {
                    throw new InputException(migration.to() + " would drop values of " + object + " ("
                            + Text.oneLine(Text.list(lost, VALUES_NAMED)) + "); remove or move those values");
                }
            }
            // An empty patch changes nothing, and cannot undo another client's write.
            kube.brief().patch(target, key, Json.object());
        } catch (ApiException e) {
            if (e.code() == 0 || e.isConflict()) {
                throw e;
            }
            if (!e.isNotFound()) {
                throw new InputException(
                        "the API server does not let " + object + " be written: " + CustomResources.describe(e)
                                + "; fix the object, or what rejects it",
                        e);
            }
        }
    }

    private List<String> lostValues(Key key, String version) {
        ApiType source = crd.type(version);
        if (!crd.hasWebhook()) {
            return kube.get(source, key).stream()
                    .flatMap(
                            object -> SchemaPruning.losses(
                                    object.json(), crd.pruningSchema(version), crd.pruningSchema(migration.to()))
                                    .stream())
                    .filter(loss -> !loss.isStatus())
                    .map(SchemaPruning.Loss::path)
                    .toList();
        }
        try {
            return kube.get(source, key)
                    .map(object -> new CustomResources(kube, crd).lostInConversion(version, object))
                    .orElse(List.of());
        } catch (ApiException e) {
            // With the webhook down, the patch succeeds only if the object is stored in the new version already.
            if (e.code() == 500) {
                return List.of();
            }
            throw e;
        }
    }
}
