# SNR 29xx and the DCN family that it comes from.
family:
  prompts: ['[\w][\w.:/|+~* -]{0,80}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]']
line_questions: ['^Process with reboot\? \[Y/N\]', '^Confirm to overwrite current startup-config configuration \[Y/N\]:']
logs: ['%[A-Z][a-z]{2} \d\d \d\d:\d\d:\d\d']
commands:
  destructive: ['set default', 'boot img|startup-config']
examples:
  lines:
    prompt: ['sw1(config-if-ethernet1/0/1)#', 'sw1(Config-Ethernet1/1)#']
    username: ['login:']
    question: ['Process with reboot? [Y/N] ', 'Confirm to overwrite current startup-config configuration [Y/N]:']
    pager: [' --More-- ']
  errors: ["% Invalid input detected at '^' marker."]
  logs: ['%Jan 02 10:00:01 2027 %LINK-5-CHANGED: Interface Ethernet1/0/1, changed state to UP']
  read: [terminal length 0, show mac-address-table]
  change: [config, write, reload cancel]
  destructive: [set default, reload after 00:10:00, boot img nos.img primary, delete startup.cfg]
  masked:
    - 'username ops privilege 15 password 7 «21232f297a57a5a7»'
    - 'snmp-server community ro 0 «Zx9qLong»'
    - 'snmp-server host 10.0.0.1 v2c «Zx9qLong»'
    - 'radius-server key 0 «Zx9qLong»'
    - 'radius-server authentication host 10.0.0.1 key 0 «Zx9qLong» primary'
