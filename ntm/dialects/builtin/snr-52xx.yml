# SNR 52xx (eNOS). The common and Cisco rules cover it; these examples keep that true.
family:
  prompts: ['[\w][\w.:/|+~* -]{0,80}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]']
examples:
  lines:
    prompt: ['sw1>', 'sw1(config-if)#']
    pager: [' --More-- ']
    progress: ['Building configuration...']
  read: [terminal length 0, terminal width 200, show interface brief]
  change: [configure terminal, write, reload cancel]
  destructive: [reload, delete startup-config]
  masked:
    - 'username ops role network-admin password encrypted «$1$abcdefgh»'
    - 'snmp-server community «Zx9qLong» ro'
