package dev.jolm.console;

import dev.jolm.client.AccessReviewer;
import dev.jolm.client.ClientWatchPool;
import dev.jolm.console.http.ConsoleServer;
import dev.jolm.console.http.Router;
import dev.jolm.console.hub.CatalogPages;
import dev.jolm.console.hub.InstallPage;
import dev.jolm.console.hub.PackagePage;
import dev.jolm.console.hub.PackageSearchPage;
import dev.jolm.console.installed.CreateOperandPages;
import dev.jolm.console.installed.InstalledOperatorsPage;
import dev.jolm.console.installed.OperatorPage;
import dev.jolm.console.installed.UninstallPage;
import dev.jolm.console.installed.UpgradePages;
import dev.jolm.console.page.ErrorPages;
import dev.jolm.console.page.IconRequestHandler;
import dev.jolm.console.page.NamespaceChoice;
import dev.jolm.console.page.PageHeaderInfo;
import dev.jolm.console.page.PageRefreshEventStreams;
import dev.jolm.console.page.StaticAssetHandler;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.console.task.ChangeReviewPage;
import dev.jolm.console.task.TaskProgressPage;
import dev.jolm.console.task.TaskRegistry;
import dev.jolm.kube.KubeClient;
import java.net.URI;

/** The web console for one cluster, served on loopback. It acts with the permissions of its Kubernetes client. */
public final class Console implements AutoCloseable {
    private final ConsoleServer server;
    private final TaskRegistry taskRegistry;

    private Console(ConsoleServer server, TaskRegistry taskRegistry) {
        this.server = server;
        this.taskRegistry = taskRegistry;
    }

    /**
     * Port 0 picks a free port.
     *
     * @param caveat a notice about the cluster to show on every page; may be empty
     * @throws InputException if the port cannot be bound
     */
    public static Console start(KubeClient kube, int port, String caveat) {
        var templateRenderer = new TemplateRenderer(new PageHeaderInfo(
                kube.server(), new AccessReviewer(kube).user().orElse(""), caveat));
        var live = new PageRefreshEventStreams(new ClientWatchPool(kube));
        var taskRegistry = new TaskRegistry();
        var reviewPage = new ChangeReviewPage(kube, templateRenderer, taskRegistry);
        var namespaces = new NamespaceChoice(kube);
        var router = new Router();
        StaticAssetHandler.route(router);
        new IconRequestHandler(kube).route(router);
        new PackageSearchPage(kube, namespaces, templateRenderer).route(router);
        new PackagePage(kube, templateRenderer).route(router);
        new InstallPage(kube, namespaces, templateRenderer, reviewPage).route(router);
        new InstalledOperatorsPage(kube, namespaces, templateRenderer, live).route(router);
        new OperatorPage(kube, templateRenderer, live).route(router);
        new CreateOperandPages(kube, templateRenderer).route(router);
        new UpgradePages(kube, templateRenderer, reviewPage).route(router);
        new UninstallPage(kube, templateRenderer, taskRegistry).route(router);
        new CatalogPages(kube, namespaces, templateRenderer, live).route(router);
        new TaskProgressPage(templateRenderer, taskRegistry, live).route(router);
        return new Console(ConsoleServer.start(port, router, new ErrorPages(templateRenderer)), taskRegistry);
    }

    /** Anyone who has this link can act as the user until the console is closed. */
    public URI link() {
        return server.link();
    }

    /** A single-use link to pass on a command line, where other users of the machine can read it. */
    public URI singleUseLink() {
        return server.singleUseLink();
    }

    @Override
    public void close() {
        server.close();
        taskRegistry.close();
    }
}
