<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.jolm</groupId>
    <artifactId>jolm</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>jolm-catalog</artifactId>
  <description>Bundles and catalogs: read, write, check and index</description>

  <dependencies>
    <dependency>
      <groupId>dev.jolm</groupId>
      <artifactId>jolm-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.jolm</groupId>
      <artifactId>jolm-testkit</artifactId>
    </dependency>
  </dependencies>
</project>
