<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="shop.MixedTest$Inner" tests="1" skipped="0" failures="0" errors="0" timestamp="2026-12-25T10:48:16" hostname="host" time="0.001">
  <properties/>
  <testcase name="nested()" classname="shop.MixedTest$Inner" time="0.001"/>
  <system-out><![CDATA[]]></system-out>
  <system-err><![CDATA[]]></system-err>
</testsuite>
