package dev.jolm.console.http;

import dev.jolm.net.http.HttpStatusException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.eclipse.jetty.http.pathmap.UriTemplatePathSpec;

/** Routes a request to its handler. A pattern segment in braces matches any one path segment. */
public final class Router {
    private final List<Route> routes = new ArrayList<>();

    private record Route(String method, UriTemplatePathSpec path, Function<ConsoleRequest, ConsoleResponse> handler) {}

    /** The handler must have no side effects. */
    public Router get(String pattern, Function<ConsoleRequest, ConsoleResponse> handler) {
        return add("GET", pattern, handler);
    }

    public Router post(String pattern, Function<ConsoleRequest, ConsoleResponse> handler) {
        return add("POST", pattern, handler);
    }

    ConsoleResponse handle(ConsoleRequest request) {
        String path = request.rawPath().substring(RandomUrlPrefix.PREFIX.length());
        List<String> allowed = new ArrayList<>();
        for (Route route : routes) {
            Map<String, String> variables = route.path.getPathParams(path);
            if (variables != null) {
                if (route.method.equals(request.method())) {
                    request.bind(variables);
                    return route.handler.apply(request);
                }
                allowed.add(route.method);
            }
        }
        if (allowed.isEmpty()) {
            throw HttpStatusException.notFound("The console has no page at this URL.");
        }
        return ConsoleResponse.empty(405).with("Allow", String.join(", ", allowed));
    }

    private Router add(String method, String pattern, Function<ConsoleRequest, ConsoleResponse> handler) {
        routes.add(new Route(method, new UriTemplatePathSpec(pattern), handler));
        return this;
    }
}
