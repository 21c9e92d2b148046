package dev.jolm.console.page;

/**
 * Whose console it is.
 *
 * @param user empty if the server does not tell
 * @param caveat what every page says of the cluster; may be empty
 */
public record PageContext(String server, String user, String caveat) {
    /** For those who are kept out. */
    static final PageContext NONE = new PageContext("", "", "");

    public String describe() {
        return (user.isEmpty() ? "" : user + " on ")
                + server.replaceFirst("^https?://", "").replaceFirst("/$", "");
    }
}
