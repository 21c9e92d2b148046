package dev.jolm.console.http;

import java.util.Map;

/** The fields of a query or of a posted form. */
public record FormFields(Map<String, String> values) {
    /** The trimmed value; empty if the field is absent. */
    public String get(String name) {
        return verbatim(name).strip();
    }

    public String verbatim(String name) {
        return values.getOrDefault(name, "");
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }
}
