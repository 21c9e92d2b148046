<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jolm</groupId>
    <artifactId>jolm</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jolm-sandbox</artifactId>
  <description>A real local control plane with a simulated node</description>

  <properties>
    <!-- Other modules build at the same time, and these tests are too few to pay for a second JVM. -->
    <it.forks>1</it.forks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.jolm</groupId>
      <artifactId>jolm-kube</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jolm</groupId>
      <artifactId>jolm-net</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-compress</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jolm</groupId>
      <artifactId>jolm-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <!-- For dev.jolm.sandbox.junit alone; its users bring their own JUnit. -->
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
