# EcoSGE (EcoNAT). The number in its prompt grows with each command.
family:
  prompts: ['[\w.-]+:\d+:[\w.]*[>#]']
prompts: ['[\w.-]{1,60}:\d+:[\w.]{0,80}[>#]']
notices: ['FROM CONFIGURATION: ']
commands:
  change: ['apply', 'safe apply']
examples:
  lines:
    prompt: ['EcoSGE:1:> ', 'EcoSGE:2:# ', 'EcoSGE:3:system.terminal# ']
  read: [show version]
  change: [configure, apply, safe apply, write, create pool p1, rollback]
  destructive: [reboot, poweroff, firmware install, clear sessions all, erase]
