<?xml version="1.0" encoding="utf-8"?>
<Properties>
  <!-- This rule would request every address in the report. -->
  <Properties Key="SARIF2006.UrisShouldBeReachable.Options"><Property Key="RuleEnabled" Value="Disabled"/></Properties>
  <!-- This one wants informationUri, and the project has no public address. -->
  <Properties Key="SARIF2005.ProvideToolProperties.Options"><Property Key="RuleEnabled" Value="Disabled"/></Properties>
  <!-- Code scanning's own requirements, which are off by default. -->
  <Properties Key="GH1001.ProvideRequiredLocationProperties.Options">
    <Property Key="RuleEnabled" Value="Error"/>
  </Properties>
  <Properties Key="GH1002.InlineThreadFlowLocations.Options">
    <Property Key="RuleEnabled" Value="Error"/>
  </Properties>
  <Properties Key="GH1003.ProvideRequiredRegionProperties.Options">
    <Property Key="RuleEnabled" Value="Error"/>
  </Properties>
  <Properties Key="GH1004.ReviewArraysThatExceedConfigurableDefaults.Options">
    <Property Key="RuleEnabled" Value="Error"/>
  </Properties>
  <Properties Key="GH1005.LocationsMustBeRelativeUrisOrFilePaths.Options">
    <Property Key="RuleEnabled" Value="Error"/>
  </Properties>
  <Properties Key="GH1006.ProvideCheckoutPath.Options">
    <Property Key="RuleEnabled" Value="Error"/>
  </Properties>
  <Properties Key="GH1007.ProvideFullyFormattedMessageStrings.Options">
    <Property Key="RuleEnabled" Value="Error"/>
  </Properties>
</Properties>
