# D-Link DGS and DES.
family:
  banners: ['D-Link Corporation']
  prompts: ['.+:(?:admin|oper|puser|user|[3-6])#']
  exclusive: true
prompts: ['[\w][\w ./-]{0,60}:(?:admin|oper|puser|user|[3-6])#']
line_end: crnul # old ones take the LF of CR LF for the first character of the password
secrets: ['^enter (?:a|the) (?:case-sensitive )?(?:new|old) password[\w ]*:']
login_failures: ['^\s*fail!']
errors: ['Available commands:', 'Next possible completions:', 'Ambiguous token:', 'Fail!']
pagers:
  - {marker: '^ *CTRL\+C +ESC +q +Quit +SPACE +n +Next Page +(?i:ENTER) +Next Entry +a +(?i:All)', all: a}
  - {marker: '^ *CTRL\+C +ESC +q +Quit +SPACE +n +Next Page +p +Previous Page +r +Refresh', live: true}
masks:
  - {when: [snmp group], pattern: '\b(?:create|delete) snmp group +<value>'}
  - {when: [create snmp], pattern: '\bcreate snmp (?:v6)?host \S+ (?:v1|v2c) +<value>'}
  - {when: [account], pattern: '\bcreate account \w+ \S+ +(?!encrypt(?:ed)? )<value>'}
  - {when: [account], pattern: '\b(?:create|config) account .* encrypt +<type><value>'}
  - {when: ['*@&'], in_prose: true, pattern: '(\*@&\S+)'}
  # The password follows on two lines of its own.
  - when: [create account, config admin local_enable]
    after: '^(?:create account \w+ \S+|config admin local_enable)\s*$'
    pattern: '^([^\s#]\S*)$'
    lines: 2
notices: ['Command: ', 'Saving all configurations']
commands:
  read:
    - 'sh[ow] *'
    - 'ping|ping6|traceroute|traceroute6|dir|help|logout|exit'
    - 'telnet * $'
    - 'enable admin $'
    - 'terminal length|width'
  change: ['create|disable|download|upload|cable_diag', 'delete reboot']
  destructive:
    - 'reset $'
    - 'reset config|system|force_agree'
    - 'dow[nload] firm*|cfg*|conf*'
    - 'con[fig] firm[ware] ... delete|boot_up'
    - 'con[fig] configuration ... active|delete|boot_up'
    - 'con[fig] por[ts] all|1-24|1-26|1-28|1-48|1-50|1-52 ... state disable'
    - 'dis[able] ospf|ospfv3|bgp|rip|ripng $'
  filters: ['i[nclude]|e[xclude]|b[egin]']
examples:
  lines:
    prompt: ['DGS-3420-28TC:admin#', 'DES-1210-10/ME:5# ', 'DES 3200 roof:oper#']
    username: ['UserName:']
    password: ['PassWord:']
    secret: ['Enter a case-sensitive new password:', 'Enter the new password again for confirmation:']
    pager:
      - 'CTRL+C ESC q Quit SPACE n Next Page ENTER Next Entry a All'
      - 'CTRL+C ESC q Quit SPACE n Next Page p Previous Page r Refresh'
  errors: ['Available commands:', 'Next possible completions:']
  not_errors: ['Success.', 'Command: show switch']
  read: [show ports, enable admin]
  change: ['dis stp', 'enable 3',
    disable clipaging, enable stp, create vlan v10 tag 10, delete vlan v10, config ports 1 state disable, save]
  destructive: ['config ports all state disable', 'config firmware image_id 1 delete',
    reboot force_agree, reset, reset system, download firmware_fromTFTP 192.0.2.1 x.had]
  masked:
    - 'create snmp community «Zx9qLong» view CommunityView read_only'
    - 'create snmp group «Zx9qLong» v2c read_view CommunityView'
    - "Community Name   View Name   Access Right\n--------  ---  ---\n«Zx9qLong»   CommunityView   read_only\n\nTotal Entries: 1"
    - 'config radius add 1 10.0.0.1 key «Zx9qLong» auth_port 1812'
    - "create account admin ops\n«Zx9qLong»\n«Zx9qLong»\nexit"
    - 'config account ops encrypt plain_text «Zx9qLong»'
    - 'config account ops encrypt sha_1 «*@&abcdefghij»'
  untouched: ['disable password encryption', 'enable password_recovery']
