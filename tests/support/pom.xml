<project xmlns="http://maven.apache.org/POM/4.0.0">
  <!-- Apache Kafka's broker as plain jars, for the tests and `make kafka`. -->
  <modelVersion>4.0.0</modelVersion>
  <groupId>trollwatch</groupId>
  <artifactId>local-broker</artifactId>
  <version>1</version>
  <dependencies>
    <dependency><groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId><version>4.4.0</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.17</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>2.0.17</version></dependency>
  </dependencies>
</project>
