package dev.jolm.console.page;

/**
 * The cluster and user shown on every page.
 *
 * @param user empty if the API server does not report it
 * @param caveat a notice about the cluster; may be empty
 */
public record PageHeaderInfo(String server, String user, String caveat) {
    /** For unauthenticated requests. */
    static final PageHeaderInfo NONE = new PageHeaderInfo("", "", "");

    public String describe() {
        return (user.isEmpty() ? "" : user + " on ")
                + server.replaceFirst("^https?://", "").replaceFirst("/$", "");
    }
}
