package dev.jolm.console;

import dev.jolm.admin.live.SharedWatches;
import dev.jolm.admin.rights.Rights;
import dev.jolm.console.catalogs.CatalogPages;
import dev.jolm.console.content.Icons;
import dev.jolm.console.http.Router;
import dev.jolm.console.http.WebServer;
import dev.jolm.console.hub.HubPage;
import dev.jolm.console.hub.InstallPage;
import dev.jolm.console.hub.PackagePage;
import dev.jolm.console.installed.InstalledPage;
import dev.jolm.console.installed.InstancePages;
import dev.jolm.console.installed.MovePages;
import dev.jolm.console.installed.OperatorPage;
import dev.jolm.console.installed.UninstallPage;
import dev.jolm.console.page.Assets;
import dev.jolm.console.page.FailurePages;
import dev.jolm.console.page.Frame;
import dev.jolm.console.page.Live;
import dev.jolm.console.page.Pages;
import dev.jolm.console.task.Reviews;
import dev.jolm.console.task.TaskPage;
import dev.jolm.console.task.Tasks;
import dev.jolm.kube.Kube;
import java.net.URI;

/** The web console of one cluster, on loopback. Everything it does, it does with the rights of its client. */
public final class Console implements AutoCloseable {
    private final WebServer server;
    private final Tasks tasks;

    private Console(WebServer server, Tasks tasks) {
        this.server = server;
        this.tasks = tasks;
    }

    /**
     * Port 0 stands for any that is free.
     *
     * @param caveat what every page is to say of the cluster; may be empty
     * @throws InputException if the port cannot be had
     */
    public static Console start(Kube kube, int port, String caveat) {
        var pages = new Pages(new Frame(kube.server(), new Rights(kube).user().orElse(""), caveat));
        var live = new Live(new SharedWatches(kube));
        var tasks = new Tasks();
        var reviews = new Reviews(kube, pages, tasks);
        var router = new Router();
        Assets.route(router);
        new Icons(kube).route(router);
        new HubPage(kube, pages).route(router);
        new PackagePage(kube, pages).route(router);
        new InstallPage(kube, pages, reviews).route(router);
        new InstalledPage(kube, pages, live).route(router);
        new OperatorPage(kube, pages, live).route(router);
        new InstancePages(kube, pages).route(router);
        new MovePages(kube, pages, reviews).route(router);
        new UninstallPage(kube, pages, tasks).route(router);
        new CatalogPages(kube, pages, live).route(router);
        new TaskPage(pages, tasks, live).route(router);
        return new Console(WebServer.start(port, router, new FailurePages(pages)), tasks);
    }

    /** Whoever has it can act as the user, until the console is closed. */
    public URI link() {
        return server.link();
    }

    /** A link that works once, for a command line, where other users of the machine can read it. */
    public URI singleUseLink() {
        return server.singleUseLink();
    }

    @Override
    public void close() {
        server.close();
        tasks.close();
    }
}
