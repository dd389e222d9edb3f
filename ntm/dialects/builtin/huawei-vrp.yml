# Huawei VRP. H3C Comware shares its prompts and commands.
family:
  prompts: ['(?:HRP_[A-Z]|\([A-Z]\))?(?:<[\w.:/@-]+>|\[[~*]?[\w.:/-]+\])']
  banners: ['The password needs to be changed\. Change now', 'Are you sure to save now\?', 'The max number of VTY users']
line_questions: ['\[y/n\]:?', '\[Y\(yes\)/N\(no\)/C\(cancel\)\]:']
prompts:
  - '(?:HRP_[A-Z]|\([A-Z]\))?<[A-Za-z0-9][\w.:/@-]{0,80}>'
  - '(?:HRP_[A-Z]|\([A-Z]\))?\[[~*]?[A-Za-z0-9][\w.:/-]{0,120}\]'
config_prompts: ['^(?:HRP_[A-Z])?\[[~*]?[\w.:/-]+\]()$']
not_prompts: ['\[V\d{3}R\d{3}\w*\]', '\[edit\]']
questions: ['\[Y\(yes\)/N\(no\)/C\(cancel\)\]:']
progress: ['^Now saving the current configuration.*']
login_failures: ['username or password error', 'the password is invalid']
logs: ['Info: The (?:max number of VTY|current login time)']
log_blocks: [{start: '#[A-Z][a-z]{2} +\d{1,2} .*:$', end: '\S'}] # a trap has its text on a second line
text_commands: ['\s*header +(?:login|shell|legal|motd|incoming) +(?:information +)?(["%])']
text_notices: ['[Ee]nd with the character ''(.+)''']
clear_line:
  - prompt: '(?:HRP_[A-Z]|\([A-Z]\))?(?:<[\w.:/-]+>|\[[~*]?[\w.:/-]+\])'
    key: ctrl-x
masks:
  - when: ['%^%#', '%@%@', '%$%$', '%#%#', '%+%#', '@%@%']
    in_prose: true
    pattern: '((?=%\^%#|%@%@|%\$%\$|%#%#|%\+%#|@%@%)\S+)'
  - {when: [$], in_prose: true, pattern: '(?<!\S)(\$(?:1[acd]|[ch]\$\d)\$\S+)'}
  - when: [cipher, simple]
    pattern: '(?:(?:password|key|authentication-mode|read|write|securityname|\d|md5|sha\w*|authentication|accounting|authorization) |irreversible-)(?:cipher|simple) +(?>(?:plain +|cipher +)?)<value>'
  - {when: [securityname], pattern: '\bsecurityname +<type><value>'}
  - {when: [pin verify], pattern: '\bpin verify +(?:auto +)?<type><value>'}
  - {when: [authentication], pattern: '\bauthentication-mode (?=md5|hmac-|simple)<type>(?>(?:\d+ <type>)?)(?!key-id |privacy)<value>'}
  - {when: [key a], pattern: '<start>key (?:authentication|accounting|authorization) +<type><value>'}
notices:
  - 'Now saving the current configuration|It will take several minutes|Committing\.*|Validating file'
commands:
  read:
    - 'd[isplay] *'
    - 'screen-l[ength] * t[emporary]'
    - 'screen-l[ength] disable'
    - 'screen-w[idth]|q[uit]'
    - 'super $'
    - 'super 1|2|3|15 $'
    - 'undo ter[minal] mon[itor]|log[ging]|deb[ugging]|trap[ping]|alarm'
    - 'ter[minal] log[ging]|deb[ugging]|trap[ping]|alarm'
    - 'compare configuration'
  change:
    - 'sy[stem-view]|commit|save|undo|startup|debugging'
    - 'reset counters|arp|mac-address|logbuffer|trapbuffer|acl|lldp'
    - 'd[isplay] diag[nostic-information] *.*'
    - 'undo schedule|scheduler reboot'
  destructive:
    - 'res[et] sa[ved-configuration]|recycle-bin|factory-configuration|stack'
    - 'factory-configuration reset'
    - 'schedule|scheduler reboot'
    - 'rollback conf[iguration]'
    - 'configuration replace|rollback'
    - 'load conf[iguration] ... replace'
    - 'startup system-software|saved-configuration|patch'
    - 'patch load|active|run|delete|deactive'
    - 'issu start|load|run|switchover'
    - 'clear conf[iguration] $'
    - 'clear conf[iguration] all|this|interface'
    - 'slave switchover|restart'
    - 'undo bgp|ospf|ospfv3|isis|rip|ripng|mpls {[0-9]*|ldp} $'
    - 'cut access-user domain|interface|slot|all'
  hops: ['sy[stem-view]|super']
examples:
  lines:
    prompt: ['<sw1>', '<SW1>', '[sw1]', '[sw1-GigabitEthernet0/0/1]', '[~sw1]', '[*sw1-aaa]', 'HRP_A<fw1>']
    question: ['Continue? [Y/N]:', 'Continue?[Y/N]', 'Commit them? [Y(yes)/N(no)/C(cancel)]:', 'Please Press ENTER.']
    pager: ['  ---- More ----']
    other: ['[V200R009C00SPC500]', '#']
  errors: ["Error: Unrecognized command found at '^' position.", 'Error[2]: Incomplete command', 'Error:Too many parameters']
  not_errors: ['Info: Succeeded.', 'Warning: All the configuration will be saved.']
  logs: ['Jan  2 2027 10:00:01+03:00 sw1 %%01IFNET/4/LINK_STATE(l)[0]:down']
  read: [dis cur, 'display current-configuration | include reboot', screen-length 0 temporary, run display clock]
  change: ['free user-interface vty 1', 'reset bgp 192.0.2.1', 'undo ospf enable',
    super password simple abc, sys, sy, commit, commit trial 120, save, undo vlan 10, reset counters interface, screen-length 0, undo schedule reboot]
  destructive: ['undo bgp 65000', 'reset ike sa', 'startup system-software a.cc',
    reboot, reset saved-configuration, 'delete /unreserved flash:/x', reset slot 1, reset bgp all, schedule reboot delay 10]
  masked:
    - ' local-user ops password irreversible-cipher «$1a$Ab"c<d>]#;x$»'
    - 'snmp-agent community read cipher «%^%#Ab"c<d>]#%x%^%#»'
    - '   Community name: «%^%#Ab"c<d>]#%x%^%#»'
    - ' radius-server shared-key cipher «%@%@Abcdefg%@%@»'
    - ' set authentication password simple «Zx9qLong»'
    - ' ospf authentication-mode md5 1 cipher «Zx9qLong»'
    - 'snmp-agent target-host trap address udp-domain 10.0.0.1 params securityname «Zx9qLong» v2c'
    - ' vrrp vrid 1 authentication-mode md5 «Zx9qLong»'
    - ' security wpa2 psk pass-phrase «Zx9qLong» aes'
    - ' key authentication «Zx9qLong»'
    - ' password hash «Zx9qLong»'
    - ' pin verify «12345678»'
  untouched: ['ssh server cipher aes256_ctr aes128_ctr', ' authentication-mode aaa', ' apply community 64500:1']
