# Cisco IOS and IOS-XE, the old 29xx and 35xx included. FRR's vtysh and many others copy it.
family:
  prompts: ['(?:[\[(][\d:]+[\])] ?)?(?:SSH@|telnet@)?[\w(][\w.:/|+~*() -]{0,120}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]', 'switch:']
line_questions:
  - '\[yes/no\][?:]?'
  - '^(?:destination|source|delete|create directory|address or name of) [\w ]+ \[[^\[\]]*\]\?'
  - '^(?:protocol|repeat count|datagram size|timeout in seconds|probe count|port number|type of service|dscp value|data pattern|m(?:in|ax)imum time to live|extended commands|sweep [\w ]+|numeric display|ingress \w+|loose, strict[\w, ]+) ?\[\w*\]:'
  - '^(?:target ip(?:v6)? address|source address(?: or interface)?):'
prompts: ['switch:', 'rommon ?\d+ ?>']
continuations: ['\+>']
questions:
  - '\[[^\[\]]{0,120}\] ?\?'
  - '^(?!\s)[\w ,/()''-]{3,60} \[[^\[\]]{0,60}\]:'
one_key_questions: ['\[confirm\]']
secrets: ['^enter enable secret ?:']
login_failures: ['% error in authentication', '% bad secrets']
errors:
  - 'Command (?:authorization failed|rejected)'
  - '%? ?(?:Bad mask|Inconsistent address|Duplicate sequence|Configuration (?:failed|buffer full))'
  - '% ?\S+ (?:overlaps with|is assigned to)'
  - '%? ?IP addresses may not be configured'
logs:
  - '(?:\d+: )?(?:\d+:\d\d:\d\d(?:\.\d+)?|\d+[wd]\d+[dh]): '
  - '\*\*\*(?: |$)'
notices:
  - '% ?Access VLAN does not exist\. Creating vlan|% ?Voice VLAN does not exist\. Creating vlan'
  - '% ?(?i:portfast) (?:has been|will be) configured'
  - '% ?Applying VLAN changes|Creating a port-channel interface|Interface \S+ set to default configuration'
  - 'Setting device to VTP|Device mode already VTP|Changing VTP domain name|Domain name already set'
  - 'Compressed configuration from|\d+ bytes copied in'
  - '% ?(?:Interface \S+ )?IPv[46] (?:disabled and )?address.* removed due to'
  - 'The name for the keys will be|% ?The key modulus size is|% ?Generating \d+ bit'
  - 'switchport mode will be set to|spanning-tree portfast will be enabled|channel group will be disabled'
  - '% ?OSPF: Reference bandwidth is changed|Please ensure reference bandwidth is consistent|Reload or use "clear ip ospf process"'
  - 'Reload scheduled (?:for|in)|Rollback Confirmed Change:'
  - 'Configuration saved to|Integrated configuration saved'
text_commands: ['\s*banner +(?:(?:motd|login|exec|incoming|slip-ppp|prompt-timeout|config-save) +)(\^C|\S)']
text_notices:
  - '^Enter (?:(?:TEXT|the text) message|macro commands one per line)\. +End with the character ''(.+)'''
  - '^Enter TEXT message\. +Type ''(.+)'' on its own line'
  - '^End with (?:a blank line or )?the word "(quit)"'
masks:
  - when: [snmp-server host]
    pattern: 'snmp-server host \S+ +(?>(?:(?:(?:use-)?vrf \S+|informs?|traps?|(?:version )?(?:v?1|v?2c?)|community|clear|encrypted|[07]) +)*)(?!(?:version|udp-port|v3|source-interface|[\w-]*vrf|\S+ (?:version|poll|community)) )<value>'
  - {when: [notification host], after: '^Notification host:', pattern: '^user: (\S+)', lines: 1}
  # Under a server's heading, nothing on the line says whose key it is.
  - when: [key]
    pattern: '<start>(?:(?:(?:tacacs|radius)-server|server(?:-private)?|client)\b.*? )?(?:server-|pac )?(?-i:key) +(?!(?:chain|config-key|generate|zeroize|id|auth\w+|accounting) |\d{1,4}(?:;|\s*$| ?\{| prefer| macsec| -- )|[:=]|\S*\.key$)<type><phrase>'
  - {when: [' key '], pattern: '\b(?:tacacs|radius)-server\b.* key (\d{2,4})\s*$'}
  - {when: [-- text], pattern: '\bkey \d+ -- text <value>'}
  - {when: [key-string], pattern: '\bkey-string +<type><phrase>'}
  - {when: [shared-key], pattern: '\bpre-shared-key (?:address|hostname) .*? key +<type><value>'}
  - {when: [config-key], pattern: '\bkey config-key password-encrypt +<rest>'}
  - {when: [set-key, wpa-psk], pattern: '\b(?:set-key|wpa-psk) (?=ascii|hex)<type><rest>'}
  - {when: [session-key, ipsec spi], pattern: '\b(?:(?:ah|esp) \d+|cipher|authenticator|md5|sha1|3?des|aes-cbc \d+) +(?:[07] )?([\da-f]+)(?!\S)'}
  - {when: [authentication], pattern: '\b(?:(?:standby|vrrp|glbp)(?: \d+)?|nhrp) authentication +(?>(?:text +)?)(?!md5 )<value>'}
  - {when: [authentication], pattern: '\bauthentication (?:text|string|simple|mode hmac-sha-256) +<type><value>'}
  - {when: [syscon], pattern: '\bsyscon address \S+ +<value>'}
commands:
  read:
    - 'wr[ite] t[erminal]'
    - 'verify|where|undeb[ug]|un'
    - 'u|no all|deb[ug] {all} $'
    - 'ter[minal] exec prompt|hist[ory]|shell'
  change:
    - 'conf[igure]|wr[ite]|copy|clear|debug|tclsh|shut[down]'
    - 'install commit|abort|auto-abort-timer'
    - 'conf[igure] confirm'
    - 'mon[itor] session|capture'
    - 'boot system flash*|bootflash*|tftp*|switch'
  destructive:
    - 'w[rite] e[rase]'
    - 'conf[igure] rep[lace]|overwrite-network|mem[ory]|net[work]'
    - 'conf[igure] revert now'
    - 'commit replace'
    - 'rollback running-config|configuration|clean-config'
    - 'ins[tall] add|all|activate|remove|deactivate|rollback|replace|upgrade|source'
    - 'cry[pto] key zero[ize]'
    - 'squeeze|fsck|partition'
    - 'redundancy force-switchover|reload|switchover|switch-activity'
    - 'hw-module ... reload|reset|stop|shutdown|power-cycle'
    - 'arch[ive] download-sw'
    - 'request platform software package'
    - 'software clean|expand|rollback'
    - 'issu loadversion|runversion|changeversion'
    - 'test crash'
    - 'vpn-sessiondb logoff all'
    - 'no failover active'
    - 'diagnose sys session clear'
  hops: ['changeto|switchto|switchback']
examples:
  refusals: ['% Configuring IP routing on a LAN subinterface is only allowed if that']
  harmless: ['% Access VLAN does not exist. Creating vlan 30', 'Enter configuration commands, one per line.  End with CNTL/Z.',
    '%Portfast has been configured on FastEthernet0/1 but will only']
  lines:
    prompt: ['sw1#', 'sw1(config-sg-tacacs+)#', 'sw1(vlan)#', 'sw1(ca-trustpoint)#', 'sw1-stby#', 'switch: ', 'rommon 1 > ']
    continuation: ['+>']
    question:
      - 'Proceed with reload? [confirm]'
      - 'System configuration has been modified. Save? [yes/no]: '
      - 'Destination filename [startup-config]? '
      - 'Protocol [ip]: '
    pager: [' --More-- ']
  errors:
    - "% Invalid input detected at '^' marker."
    - '% Ambiguous command:  "s"'
    - '% Incomplete command.'
    - 'Command authorization failed.'
    - '% 10.0.0.0 overlaps with Vlan1'
  not_errors: ['%LINK-3-UPDOWN: Interface Gi0/1, changed state to down', '% Access VLAN does not exist. Creating vlan 9']
  logs: ['*May 25 11:53:44.963: %SYS-5-SCHEDULED_RELOAD: soon', '00:01:02: %LINK-3-UPDOWN: down', '2w3d: %SYS-5-CONFIG_I: x']
  read: [show reload, sh run, 'show run | sec bgp', terminal length 0, term len 0, do show ip route, wr t, 'dir flash:']
  change:
    - conf t
    - copy /noverify run start
    - 'copy startup-config tftp: startup-config'
    - clear bgp all soft in
    - w
    - monitor session 1 source interface Gi0/1
    - boot system flash:c2960.bin
    - ip flow export destination 192.0.2.1
    - wr
    - copy run start
    - copy running-config startup-config
    - shutdown
    - no vlan 10
    - reload cancel
    - do reload cancel
    - default interface Gi0/1
    - 'show run | redirect flash:x'
    - 'show run | i a|tee flash:x'
    - enable secret x
    - terminal no prompt
  destructive:
    - relo
    - w e
    - copy tftp://192.0.2.1/x startup-config vrf management
    - commit replace
    - do-exec reload
    - reload in 10
    - wr er
    - do write erase
    - erase startup-config
    - delete flash:vlan.dat
    - delete /force /recursive flash:x
    - 'format flash:'
    - configure replace flash:old
    - copy tftp://192.0.2.1/x startup-config
    - crypto key zeroize rsa
    - install add file x activate commit
  masked:
    - 'enable secret 9 «$9$abcdefgh»'
    - 'enable password level 7 7 «0822455D0A16»'
    - 'enable password «two words»'
    - 'username ops privilege 15 password 7 «0822455D0A16»'
    - ' mgmtuser username u password 0 «MGMT PASSW0RD» secret 0 «MGMT SECR3T»'
    - ' password «line pass»'
    - 'snmp-server community «Zx9qLong» RO 5'
    - 'sw1(config)#no snmp-server community «Zx9qLong»'
    - 'snmp-server host 10.0.0.1 vrf M informs version 2c «Zx9qLong» tty'
    - 'snmp-server host 10.0.0.1 «Zx9qLong»'
    - 'snmp-server user u g v3 auth sha «Zx9qLong» priv aes 128 «Qw8pLong»'
    - 'tacacs-server host 10.0.0.1 key 7 «0822455D0A16»'
    - 'radius-server key «two words»'
    - ' key 7 «0822455D0A16»'
    - 'key «Zx9qLong»'
    - '    key 1 -- text "«Zx9qLong»"'
    - 'tacacs-server key «1234»'
    - 'username admin password «password»'
    - 'snmp-server community «read» RO'
    - '+ key 7 «0822455D0A16»'
    - '-tacacs-server key «123456789»'
    - '  12  3  admin@vty0  | key 7 «0822455D0A16»'
    - 'username contact password 7 «0822455D0A16»'
    - 'ntp authentication-key 1 hmac-sha2-256 «0822455D0A16» 7'
    - ' isis password md5 «Zx9qLong»'
    - ' ospfv3 authentication ipsec spi 256 sha1 7 «0822455D0A16»'
    - '  authentication text «Zx9qLong»'
    - 'snmp-server user u admin auth md5 «0x1234abcd» priv «0x5678abcd» localizedkey'
    - 'Community SecurityName: «Zx9qLong»'
    - "Notification host: 10.0.0.1  udp-port: 162\nuser: «Zx9qLong»  security model: v2c"
    - ' client 10.0.0.1 server-key «Zx9qLong»'
    - '  key-string 7 «0822455D0A16»'
    - ' pre-shared-key local «Zx9qLong»'
    - ' pre-shared-key address 10.0.0.1 key «Zx9qLong»'
    - 'crypto isakmp key «Zx9qLong» address 10.0.0.1'
    - ' ip ospf authentication-key 7 «0822455D0A16»'
    - ' ip ospf message-digest-key 1 md5 7 «0822455D0A16»'
    - 'ntp authentication-key 1 md5 «0822455D0A16» 7'
    - ' neighbor 10.0.0.1 password 7 «0822455D0A16»'
    - ' standby 1 authentication «Zx9qLong»'
    - ' standby 1 authentication md5 key-string «Zx9qLong»'
    - ' vrrp 1 authentication text «Zx9qLong»'
    - ' ppp chap password 0 «Zx9qLong»'
    - ' wpa-psk ascii 7 «0822455D0A16»'
    - ' security wpa psk set-key ascii 0 «WLAN SECR3T»'
    - ' domain-password «Zx9qLong»'
  untouched:
    - 'service password-encryption'
    - 'no service password-recovery'
    - 'security passwords min-length 8'
    - 'key chain OSPF'
    - ' key 1'
    - ' Key type: RSA KEYS'
    - 'server 192.0.2.1 key 1 prefer'
    - 'snmp-server host 10.0.0.1 use-vrf management'
    - 'crypto key generate rsa usage-keys modulus 2048'
    - 'aaa authentication banner "Use your Admin password."'
    - 'snmp-server enable traps snmp authentication linkdown'
    - 'snmp-server host 10.0.0.1 version 3 auth ops'
    - 'ip community-list standard A permit 64500:1'
    - ' neighbor 10.0.0.1 send-community both'
