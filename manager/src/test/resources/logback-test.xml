<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %-5level %X{reconciler} %X{object} [%X{trigger}] %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Run with -Dlog=DEBUG to see every write of the manager. -->
  <logger name="dev.jolm" level="${log:-WARN}"/>
  <root level="ERROR">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
