  - continue
#
  - veto: "speculate-block:clamp:entry@2"
#
  - goto: "two-entry-phi:clamp:entry@2"
#
  - continue
#
  - goto: "two-entry-phi:clamp:if.end@2"
#
  - continue
#
