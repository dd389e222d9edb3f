# BDCOM switches and OLTs. Config modes have no brackets: sw1_config#.
family:
  prompts: ['[\w][\w.:/|+~* -]{0,80}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]']
errors: ['Too many parameters']
commands:
  change: ['epon|gpon reboot onu']
examples:
  lines:
    prompt: ['sw1_config#', 'sw1_config_epon0/1:6#']
    question: ['Are you sure to reboot the ONU(y/n)?']
  errors: ['Unknown command', 'Too many parameters']
  read: [terminal length 0, show epon onu-information]
  change: [config, write all, no epon bind-onu sequence 1, 'epon reboot onu interface epon0/1:6']
  destructive: [reboot, delete startup-config]
  masked: ['username ops password 7 «0932840928a2»', 'snmp-server community 0 «Zx9qLong» RO']
