<?xml version="1.0" encoding="UTF-8"?>
<testsuite xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="https://maven.apache.org/surefire/maven-surefire-plugin/xsd/surefire-test-report.xsd" version="3.0.2" name="shop.MixedTest" time="0.236" tests="4" errors="1" skipped="0" failures="2">
  <testcase name="aEven(int)[1]" classname="shop.MixedTest" time="0.43">
    <failure message="expected: &lt;0&gt; but was: &lt;1&gt;" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: expected: <0> but was: <1>
	at shop.MixedTest.aEven(MixedTest.java:11)
]]></failure>
    <rerunFailure message="expected: &lt;0&gt; but was: &lt;1&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <0> but was: <1>
	at shop.MixedTest.aEven(MixedTest.java:11)
]]></stackTrace>
    </rerunFailure>
  </testcase>
  <testcase name="aEven(int)[2]" classname="shop.MixedTest" time="0.01"/>
  <testcase name="bPositive(int)[1]" classname="shop.MixedTest" time="0.024"/>
  <testcase name="bPositive(int)[2]" classname="shop.MixedTest" time="0.025"/>
  <testcase name="café" classname="shop.MixedTest" time="0.058">
    <failure message="crème &amp; &lt;brûlée&gt; &amp;#27;[1m 😀" type="org.opentest4j.AssertionFailedError"><![CDATA[org.opentest4j.AssertionFailedError: crème & <brûlée> &amp#27;[1m 😀
	at shop.MixedTest.café(MixedTest.java:13)
]]></failure>
    <system-out><![CDATA[<testcase name="printed"/> ]]]]><![CDATA[> &amp#1;
]]></system-out>
    <rerunFailure message="crème &amp; &lt;brûlée&gt; &amp;#27;[1m 😀" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: crème & <brûlée> &amp#27;[1m 😀
	at shop.MixedTest.café(MixedTest.java:13)
]]></stackTrace>
      <system-out><![CDATA[<testcase name="printed"/> ]]]]><![CDATA[> &amp#1;
]]></system-out>
    </rerunFailure>
  </testcase>
  <testcase name="disabled" classname="shop.MixedTest" time="0.0">
    <skipped message="void shop.MixedTest.disabled() is @Disabled"/>
  </testcase>
  <testcase name="dynamic()[1]" classname="shop.MixedTest" time="0.011"/>
  <testcase name="flaky" classname="shop.MixedTest" time="0.074">
    <flakyFailure message="expected: &lt;true&gt; but was: &lt;false&gt;" type="org.opentest4j.AssertionFailedError">
      <stackTrace><![CDATA[org.opentest4j.AssertionFailedError: expected: <true> but was: <false>
	at shop.MixedTest.flaky(MixedTest.java:16)
]]></stackTrace>
    </flakyFailure>
  </testcase>
  <testcase name="throwing" classname="shop.MixedTest" time="0.02">
    <error type="java.lang.IllegalStateException"><![CDATA[java.lang.IllegalStateException
	at shop.MixedTest.throwing(MixedTest.java:17)
]]></error>
    <rerunError type="java.lang.IllegalStateException">
      <stackTrace><![CDATA[java.lang.IllegalStateException
	at shop.MixedTest.throwing(MixedTest.java:17)
]]></stackTrace>
    </rerunError>
  </testcase>
</testsuite>