package dev.jolm.console.page;

import dev.jolm.api.FlagHintException;
import dev.jolm.api.InputException;
import dev.jolm.client.PreviewUnavailableException;
import dev.jolm.client.catalog.PackageApiException;
import dev.jolm.console.http.ConsoleRequest;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.console.http.ConsoleServer;
import dev.jolm.kube.ApiException;
import dev.jolm.net.http.HttpStatusException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Renders an error as a full page or as a fragment. */
public final class ErrorPages implements ConsoleServer.ErrorRenderer {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorPages.class);

    private final TemplateRenderer templateRenderer;

    /** The advice may be empty. */
    public record View(int status, String headline, String message, String advice) {}

    public ErrorPages(TemplateRenderer templateRenderer) {
        this.templateRenderer = templateRenderer;
    }

    @Override
    public ConsoleResponse denied(ConsoleRequest request, HttpStatusException refusal) {
        var view = new View(refusal.status(), "This console is private", String.valueOf(refusal.getMessage()), "");
        return finish(request, templateRenderer.render("locked", PageHeaderInfo.NONE, view), view);
    }

    @Override
    public ConsoleResponse failed(ConsoleRequest request, RuntimeException failure) {
        View view = describe(failure);
        return finish(request, templateRenderer.render("failure", view), view);
    }

    public static View describe(RuntimeException failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof HttpStatusException refusal) {
            return new View(refusal.status(), refusal.status() == 404 ? "Not found" : "Request rejected", message, "");
        }
        if (failure instanceof InputException) {
            return new View(
                    422,
                    "This cannot be done as requested",
                    failure instanceof FlagHintException hinted ? hinted.messageWithoutFlag() : message,
                    "");
        }
        if (failure instanceof ApiException refused) {
            return describe(refused);
        }
        if (failure instanceof PackageApiException || failure instanceof PreviewUnavailableException) {
            return failure.getCause() instanceof ApiException cause && cause.isForbidden()
                    ? new View(403, "Permission denied", message, "")
                    : new View(502, "The package API is not responding", message, "");
        }
        LOG.error("Failed to handle a console request", failure);
        return new View(500, "Internal error", failure.toString(), "This is a bug in jolm. See its log for details.");
    }

    private static View describe(ApiException failure) {
        String message = failure.getMessage();
        if (failure.isWebhookFailure() || (message.contains("conversion webhook for") && message.contains(" failed"))) {
            return new View(
                    502,
                    "An operator's webhook is not responding",
                    message,
                    "The cluster itself is up. Check the operator that serves this webhook under Installed, then try again.");
        }
        if (failure.isAdmissionDenial()) {
            return new View(422, "An admission webhook or policy rejected the request", message, "");
        }
        if (failure.isForbidden()) {
            return new View(
                    403, "Permission denied", message, "The console has only the permissions of your kubeconfig.");
        }
        if (failure.isInvalid() || failure.isConflict() || failure.isNotFound()) {
            return new View(failure.code(), "The cluster rejected the request", message, "");
        }
        return failure.code() == 401
                ? new View(
                        502, "The cluster rejected your credentials", message, "Log in again, and restart the console.")
                : new View(502, "The cluster is not responding", message, "Check that it is running, then try again.");
    }

    private static ConsoleResponse finish(ConsoleRequest request, ConsoleResponse page, View view) {
        return (request.wantsFragment() ? page.with("HX-Reselect", "#failure") : page).withStatus(view.status);
    }
}
