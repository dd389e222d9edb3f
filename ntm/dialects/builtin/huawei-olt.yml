# Huawei SmartAX OLTs (MA56xx, MA58xx).
family:
  prompts: ['[\w][\w.:/|+~* -]{0,80}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]', '[\w.-]{1,60}\(diagnose\)%%']
# Many makers share the prompt, and some take one key at (Y/N)[N], so only this exact form counts.
line_questions: ['\? ?(?-i:\(y/n\)\[[yn]\]:)', '\{ ?[^{}]*\}:']
log_blocks:
  - {start: '! ?\d+ ?\[[^\]]*\]|! (?:FAULT|RECOVERY|EVENT|RUNNING) [A-Z]+ |ALARM \d+ ', end: '-+ ?END'}
prompts: ['[\w.-]{1,60}\(diagnose\)%%']
questions: ['\{ ?[^{}]*\}:', '^[^{}]*<[A-Z]>[^{}]*\}:']
errors: ['Failure: (?!0\b)']
notices:
  - 'Command:\s*$' # the whole command follows, indented
  - 'PortID ?: ?\d+, ONTID ?: ?\d+'
  - 'It will take several (?:minutes|seconds)|The (?:data|configuration)\b.* is being saved|The percentage of saved'
successes: ['^\s*Number of ONTs that can be \w+: \d+, success: \d+']
masks:
  - {when: [-auth], pattern: '\b(?:password-auth|loid-auth|checkcode-auth)(?: +|(?="))(?:hex +)?<value>(?: hex "([^"]+))?'}
  - {when: [terminal user], pattern: '\bterminal user name (?>(?:\S*_password\S* +|buildrun\S* +)?)\S+(?: +\d+)? +(\S{4,})'}
  - {when: [terminal user], pattern: '\bterminal user name \S*_password (\S+)', spares: true}
wraps:
  # The device breaks long configuration lines itself: inside a value, or just before one.
  - {when: [pass, -auth, communit], pattern: '^(?=.{60})(?:[^"]*"[^"]*")*[^"]*(?:password|-auth|read|write) "[^"]*$'}
  - {when: ['%^%#'], pattern: '^(?=.{60})(?:(?!%\^%#).)*%\^%#(?:(?!%\^%#)\S)*$'}
  - {when: [pass, -auth], pattern: '^(?=.{60}).*\b(?:ont|pppoe)\b.* (?:password|password-auth|loid-auth)$'}
commands:
  read: ['di[splay] *', 'scroll', 'undo smart', 'smart', 'infoswitch cli']
  change: ['config|diagnose|service-port', 'undo interactive']
  destructive:
    - 'board del[ete]|reset|prohibit|power-off|replace'
    - 'ont factory-setting-restore'
    - 'undo service-port all|board|vlan'
    - 'undo service-port port * $'
    - 'ont del[ete]|deactivate|reset|re-register * $'
    - 'system switch-over'
    - 'load program|data|configuration|packetfile|patch|bios|cpld'
    - 'active|rollback configuration|program|data'
examples:
  refusals: ['  Incorrect command:']
  lines:
    prompt: ['olt1(config-if-gpon-0/1)#', 'olt1(diagnose)%%']
    question: ['{ <cr>|backplane<K> }:', '{ <cr>|ont<K>|port<K>||<K> }:', 'Are you sure to log out? (y/n)[n]:']
    username: ['>>User name:']
    password: ['>>User password:']
    pager: ["---- More ( Press 'Q' to break ) ----"]
  errors: ["  % Unknown command, the error locates at '^'", '  % Parameter error', '  Failure: The ONT does not exist']
  read: [display ont info 0 1, scroll, undo smart]
  change: ['undo terminal user name',
    config, ont add 0 1 sn-auth X, ont reset 0 1, ont delete 0 1, undo service-port 5, undo interactive]
  destructive: ['undo service-port port 0/1/0',
    reboot system, erase flash data, board delete 0/1, board reset 0/1, ont delete 0 all, system switch-over]
  masked:
    - ' terminal user name history_password root «*J$1a$abcdefg$*»'
    - ' ont add 0 1 sn-auth "4857544312345678" password-auth "«Zx9qLong»" omci'
    - ' snmp-agent community write «Zx9qLong»'
    - ' terminal user name buildrun_new_password ops 0 «*J$1a$abcdefg$*» 7'
    - " ont ipconfig 0 1 pppoe vlan 100 priority 0 user-account username \"u1\" password \"«Zx9q\nLong»\""
  untouched: [' ont add 0 1 sn-auth "4857544312345678" omci desc "key customer"']
