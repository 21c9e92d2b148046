package dev.jolm.kube;

import dev.jolm.model.ApiType;
import dev.jolm.model.KubeObject;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.impl.BaseClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the objects of one kind until it is closed, through lost connections and expired watches. It stores nothing. */
public final class Watch implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

    /** Told of one change at a time, in order. Objects that exist at the start count as changed. */
    public interface Listener {
        void changed(KubeObject object);

        /** The object may hold no more than its identity. */
        default void deleted(KubeObject object) {}

        /** Everything that existed at this version has been reported. */
        default void listed(String resourceVersion) {}
    }

    private final SharedIndexInformer<Watched> informer;
    private final CompletableFuture<@Nullable Void> listed = new CompletableFuture<>();

    Watch(KubernetesClient client, ApiType type, Selection selection, Listener listener) {
        informer = select(client, type, selection)
                .withLimit(selection.pageSize(type))
                .runnableInformer(0);
        informer.removeNamespaceIndex()
                .addEventHandler(new Handler(type, listener))
                .exceptionHandler((started, failure) -> {
                    LOG.warn("Cannot watch {}, trying again: {}", type.plural(), failure.getMessage());
                    return true;
                });
        informer.start();
    }

    private static FilterWatchListDeletable<Watched, Watched.Page, ?> select(
            KubernetesClient client, ApiType type, Selection selection) {
        var context = new ResourceDefinitionContext.Builder()
                .withGroup(type.gvk().group())
                .withVersion(type.gvk().version())
                .withKind(type.kind())
                .withPlural(type.plural())
                .withNamespaced(type.namespaced())
                .build();
        var all = client.adapt(BaseClient.class).newHasMetadataOperation(context, Watched.class, Watched.Page.class);
        FilterWatchListDeletable<Watched, Watched.Page, ?> selected =
                selection.namespace().isEmpty() ? all.inAnyNamespace() : all.inNamespace(selection.namespace());
        if (!selection.labels().isEmpty()) {
            selected = selected.withLabelSelector(selection.labels());
        }
        return selected.withFields(selection.fields());
    }

    /** Completes once the listener has been told of every object that existed at the start. */
    public CompletableFuture<@Nullable Void> listed() {
        return listed;
    }

    @Override
    public void close() {
        informer.stop();
        listed.cancel(false);
    }

    private final class Handler implements ResourceEventHandler<Watched> {
        private final ApiType type;
        private final Listener listener;

        Handler(ApiType type, Listener listener) {
            this.type = type;
            this.listener = listener;
        }

        @Override
        public void onAdd(Watched added) {
            listener.changed(Kube.typed(type, added.take()));
        }

        @Override
        public void onUpdate(Watched before, Watched after) {
            onAdd(after);
        }

        @Override
        public void onDelete(Watched deleted, boolean finalStateUnknown) {
            listener.deleted(Kube.typed(type, deleted.take()));
        }

        @Override
        public void onList(String resourceVersion, boolean remainedEmpty) {
            listener.listed(resourceVersion);
            listed.complete(null);
        }
    }
}
