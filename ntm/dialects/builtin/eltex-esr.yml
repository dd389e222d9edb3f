# Eltex ESR routers.
family:
  prompts: ['[\w][\w.:/|+~* -]{0,80}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]']
errors: ['Can''t commit configuration', 'Nothing to confirm']
pagers:
  - {marker: '^ *More\? Enter - next line; Space - next page; Q - quit; R - show the rest\.', all: r}
notices: ['Configuration has been (?:successfully|confirmed)']
commands:
  change: ['confirm|restore']
  destructive: ['copy system:factory-config|system:default-config', 'copy * system:candidate-config']
examples:
  lines:
    prompt: ['esr1# ', 'esr1(change-expired-password)# ']
    question: ['Do you really want to reload system? (y/N): ']
    pager: ['More? Enter - next line; Space - next page; Q - quit; R - show the rest.']
  errors: ['Syntax error: Unknown command', "Can't commit configuration.", 'Nothing to confirm in configuration.']
  read: [terminal datadump, show running-config]
  change: [commit, confirm, rollback, restore, save]
  destructive: [reload system, 'copy system:factory-config system:candidate-config', boot system image-2]
  masked:
    - '  password encrypted «$6$abc$defghij»'
    - '  privacy key ascii-text encrypted «8CB5107EA7005AFF»'
    - '  key ascii-text encrypted «8CB5107EA7005AFF»'
    - '  pre-shared-key ascii-text encrypted «8CB5107EA7005AFF»'
    - 'snmp-server community "«Zx9qLong»" ro'
