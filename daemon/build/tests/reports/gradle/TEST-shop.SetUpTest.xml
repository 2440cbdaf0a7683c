<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.SetUpTest" tests="1" skipped="0" failures="1" errors="0" timestamp="2026-12-25T10:48:16" hostname="host" time="0.022">
  <properties/>
  <testcase name="initializationError" classname="shop.SetUpTest" time="0.022">
    <failure message="java.lang.IllegalStateException: no database" type="java.lang.IllegalStateException">java.lang.IllegalStateException: no database
	at shop.SetUpTest.open(SetUpTest.java:3)
	at java.base/java.lang.reflect.Method.invoke(Method.java:569)
	at java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
</failure>
  </testcase>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
