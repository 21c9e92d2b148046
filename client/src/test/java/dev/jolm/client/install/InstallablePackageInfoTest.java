package dev.jolm.client.install;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstallablePackageInfoTest {
    @ParameterizedTest
    @CsvSource({"kafka, kafka", "'', my-app", "kube-system, my-app", "Not_A/Name, my-app"})
    void takesASuggestedNamespaceOnlyIfItIsFit(String suggested, String expected) {
        assertThat(InstallablePackageInfo.namespace("my.app", suggested)).isEqualTo(expected);
    }
}
