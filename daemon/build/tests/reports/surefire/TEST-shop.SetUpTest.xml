<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.SetUpTest" time="0.014" tests="1" errors="1" skipped="0" failures="0">
  <testcase name="" classname="shop.SetUpTest" time="0.098">
    <error message="no database" type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException: no database
	at shop.SetUpTest.open(SetUpTest.java:3)
]]></error>
    <rerunError message="no database" type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException: no database
	at shop.SetUpTest.open(SetUpTest.java:3)
]]></stackTrace>
    </rerunError>
  </testcase>
</testsuite>