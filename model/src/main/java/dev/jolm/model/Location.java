package dev.jolm.model;

import java.nio.file.Path;

/** A place in a file. Lines count from 1; line 0 stands for the file as a whole. */
public record Location(String file, int line) {
    public static Location of(Path file) {
        return new Location(file.toString(), 0);
    }

    @Override
    public String toString() {
        return line == 0 ? file : file + ":" + line;
    }
}
