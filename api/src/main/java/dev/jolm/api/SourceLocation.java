package dev.jolm.api;

import java.nio.file.Path;

/** A position in a file. Lines count from 1; line 0 means the whole file. */
public record SourceLocation(String file, int line) {
    public static SourceLocation of(Path file) {
        return new SourceLocation(file.toString(), 0);
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
