# Eltex MES 23xx and 24xx.
family:
  prompts: ['[\w][\w.:/|+~* -]{0,80}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]']
login_failures: ['press enter key to retry authentication']
logs: ['\d\d-[A-Z][a-z]{2}-\d{4} \d\d:\d\d:\d\d']
one_key_questions: ['\[Yes/press any key for no\]\.*']
commands:
  read: ['set cli pagination']
  destructive: ['boot sys[tem] image*|inactive-image|active-image']
examples:
  refusals: ['command authorization failed']
  lines:
    username: ['User Name:', 'sw1 login: ']
    question: ['Overwrite file [startup-config] ?[Yes/press any key for no]....', 'Overwrite file [startup-config].... (Y/N)[N] ?', 'press ENTER key to retry authentication']
    pager: ['More: <space>,  Quit: q or CTRL+Z, One line: <return> ', '--More--']
  errors: ['% Unrecognized command', '% Invalid Command', '% Ambiguous Command']
  logs: ['02-Jan-2027 10:00:01 %LINK-W-Down:  gi1/0/1']
  read: [terminal datadump, set cli pagination off]
  change: [configure, write, terminal no prompt, set cli prompt off, reload cancel]
  destructive: [reload in 10, delete startup-config, boot system inactive-image]
  masked:
    - 'username ops password encrypted «5baa61e4c9b93f3f» privilege 15'
    - 'enable password level 15 encrypted «5baa61e4c9b93f3f»'
    - 'encrypted radius-server host 10.0.0.1 key «Zx9qLong=» priority 1'
    - 'encrypted snmp-server community «Zx9qLong=» ro view Default'
