package dev.jolm.kube.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;

/**
 * A cluster, user or context, or a part of one. Messages never show a value, since it may be a secret.
 *
 * @param file where it is defined; its paths are relative to that file
 * @param subject how messages refer to it
 */
public record KubeconfigEntry(Path file, String name, String subject, JsonNode json) {

    public KubeconfigEntry child(String field) {
        return new KubeconfigEntry(file, name, subject + ", " + field, json.path(field));
    }

    public boolean isPresent() {
        return json.isObject();
    }

    /** Empty if the field is absent. */
    public String text(String field) {
        JsonNode value = json.path(field);
        if (json.hasNonNull(field) && !value.isTextual()) {
            throw invalid(field + " is not a string", "put its value in quotes");
        }
        return Json.text(value);
    }

    public boolean has(String field) {
        return !text(field).isEmpty();
    }

    public boolean flag(String field) {
        if (json.hasNonNull(field) && !json.path(field).isBoolean()) {
            throw invalid(field + " is not a boolean", "use true or false, without quotes");
        }
        return json.path(field).booleanValue();
    }

    public Path path(String field) {
        return file.toAbsolutePath().resolveSibling(text(field)).normalize();
    }

    /** The content of the file that a field names. */
    public String read(String field) {
        try {
            return new String(Files.readAllBytes(path(field)), UTF_8);
        } catch (IOException e) {
            String cause = e instanceof NoSuchFileException
                    ? "no such file"
                    : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw invalid("cannot read " + field + " " + path(field) + ": " + cause, "correct the path");
        }
    }

    /** The text that is given either as a file in {@code field}, or as base64 in {@code field-data}. */
    public Optional<String> fileOrData(String field) {
        String data = field + "-data";
        if (!has(data)) {
            return has(field) ? Optional.of(read(field)) : Optional.empty();
        }
        if (has(field)) {
            throw invalid(data + " and " + field + " are both specified", "remove one");
        }
        try {
            return Optional.of(new String(Base64.getDecoder().decode(text(data).replaceAll("[\r\n]", "")), UTF_8));
        } catch (IllegalArgumentException e) {
            throw invalid(data + " is not base64", "encode the PEM text");
        }
    }

    public InputException invalid(String problem, String remedy) {
        return new InputException(subject + ": " + problem, remedy);
    }

    @Override
    public String toString() {
        return subject;
    }
}
