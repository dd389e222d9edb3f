# Juniper Junos.
family:
  prompts: ['[\w.-]+@[\w.:-]+[>#]']
line_questions: ['\[yes,no\] \((?:yes|no)\)']
prompts: ['[\w.-]{1,40}@[\w.:-]{1,80}%']
config_prompts: ['^[\w.-]+@[\w.-]+#()$']
not_prompts: ['\[edit[^\]]*\]']
errors:
  - '(?:''[^'']*'' )?is ambiguous'
  - '(?:missing argument|invalid (?:numeric )?value|invalid interface type|Value \S+ is not within range)'
logs: ['Message from syslogd@', 'Broadcast Message from ']
notices:
  - 'commit confirmed will be automatically rolled back|# commit confirmed will be rolled back'
  - 'Users currently editing the configuration|The configuration has been changed but not committed'
  - '(?:re|fpc|node)\d+: *$|Screen (?:length|width) set to'
text_notices: ['^\[Type (\^D) at a new line to end input\]']
pagers:
  - marker: '---\(more(?: \d+%)?\)---'
masks:
  - {when: [secret-data], pattern: '"((?:[^"\\]|\\.)+)"; ## SECRET-DATA'}
  - {when: [communit], pattern: '^\s*community +(?!members )"?([^\s"]+)"? \{'}
  - when: ['snmp {', edit snmp, configuration snmp, show snmp]
    after: '^\s*snmp \{|^\[edit snmp\]|show (?:configuration )?snmp\s*$'
    pattern: '<start>(?:community|trap-group) +<value>'
    until: '^\}|^\[edit'
    lines: 5000
  - {when: [trap-group], pattern: 'snmp trap-group +<value>'} # its name is the community
  - when: [policy-options]
    after: '^\s*policy-options \{|^\[edit policy-options|show (?:configuration )?policy-options|<policy-options>|"policy-options"'
    pattern: '(?:\bcommunity +|<name>|"name" ?: ?)(.+)'
    spares: true
    until: '^\}|^\[edit|</policy-options>|snmp\b'
    lines: 1000000
  - {when: [authentication md5], pattern: '\bauthentication md5 \d+ key +<value>'}
commands:
  read:
    - 'set cli screen-length|screen-width|complete-on-space|timestamp|idle-timeout|terminal'
    - 'file list|show|compare|checksum'
    - 'mon[itor] int[erface]|traffic|start|stop|list|label-switched-path'
    - 'req[uest] sup[port] info[rmation]'
    - 'test policy|configuration'
    - 'sh[ow]|status $'
    - 'commit check $'
  change:
    - 'edit|set|load|rollback|activate|deactivate'
    - 'start shell'
    - 'mon[itor] traffic ... wr[ite-file]'
    - 'clear system reboot'
  destructive:
    - 'req[uest] sys[tem]|vmhost|node reb[oot]|halt|power-off|power-cycle|zero[ize]|soft[ware]|partition|recover|firmware|snapshot'
    - 'req[uest] sys[tem] storage cleanup'
    - 'req[uest] cha[ssis]'
    - 'set chassis cluster ... reboot'
    - 'rest[art]'
    - 'file del[ete]|delete-directory'
    - 'set protocols bgp|ospf|ospf3|isis disable $'
    - 'wildcard delete interfaces|protocols *[*] $'
    - 'load over[ride]|fac[tory-default]|update'
    - 'del[ete] protocols|interfaces|routing-instances|routing-options|system|vlans|security $'
    - 'del[ete] {routing-instances|logical-systems} ... protocols bgp|ospf|ospf3|isis|rip|ldp|mpls|rsvp|pim $'
  prefixes: ['top|up', 'up 1|2|3|4|5|6|7|8|9']
  hops: ['start shell', 'cli', 'request routing-engine|session']
examples:
  refusals: ['missing mandatory argument']
  harmless: ['[edit]', '[edit interfaces ge-0/0/0]', 'commit complete', 'configuration check succeeds']
  lines:
    prompt: ['ops@r1> ', 'ops@r1# ', 'root@r1:RE:0% ']
    question: ['Exit with uncommitted changes? [yes,no] (yes) ', 'Reboot the system ? [yes,no] (no) ']
    pager: ['---(more)---', '---(more 83%)---']
    other: ['[edit]', '[edit interfaces]', '{master:0}']
  errors: ['syntax error, expecting <command>.', 'unknown command.', "'s' is ambiguous.", 'error: commit failed']
  not_errors: ['commit complete']
  read: [top, up 2, top show, 'show configuration | display set | match reboot', set cli screen-length 0, run show route, 'show | compare']
  change: ['clear bgp neighbor 192.0.2.1', 'delete protocols bgp group a',
    top set system host-name x, delete ge-0/0/0.0, configure, edit, commit confirmed 5, rollback 1, delete interfaces ge-0/0/0.0, 'show log x | save y', start shell]
  destructive: ['clear bgp neighbor', 'delete protocols ospf',
    request system reboot, run request system zeroize, restart routing, file delete x, load override x, delete, top delete]
  masked:
    - '    encrypted-password "«$6$abc$defghij»"; ## SECRET-DATA'
    - 'set protocols bgp group a authentication-key "«$9$abcdefg»"'
    - 'set security ike policy p pre-shared-key ascii-text "«$9$abcdefg»"'
    - '    simple-password "«Zx9qLong»"; ## SECRET-DATA'
    - "[edit snmp]\n+   community «Zx9qLong»;"
    - 'set system ntp authentication-key 1 type md5 value «Zx9qLong»'
    - 'set snmp community «Zx9qLong» authorization read-only'
    - "snmp {\n    community «Zx9qLong» {\n    }\n    community «Qw8pLong»;\n}\ncommunity CUSTOMER;"
  untouched:
    - "policy-options {\n    community CUST {\n        members 64500:100;\n    }\n}"
    - '    community CUSTOMER members 64500:100;'
    - 'set policy-options community CUSTOMER members 64500:100'
    - 'set system authentication-order [ radius password ]'
