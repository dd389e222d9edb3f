# MikroTik RouterOS.
family:
  prompts: ['(?:\[[^\s@\]]+@|<)[^\]]+\] ?(?:/[\w /-]*)?(?:<SAFE>|>>?)']
  exclusive: true
line_questions: ['^numbers:']
prompts: ['(?:\[[^\s@\]]{1,60}@|<)[^\]]{1,80}\] (?:/[\w /-]{0,120})?(?:<SAFE>|>>?)']
continuations: ['[{("\[\\]+\.\.\. ?>?']
questions: ['^numbers:']
one_key_questions:
  - ', yes\? \[y/n\]:'
  - 'software license\? \[y/n\]:'
  - '\[u/r/d\]:'
  - 'will unroll changes\. Quit\? \[y/n\]:'
errors:
  - '(?:bad command name|expected (?:end of command|command name)|failure: |no such item|invalid value for|input does not match any value|ambiguous value of|not enough permissions)'
logs: ['\d\d:\d\d:\d\d echo: ', '[a-z]{3}/\d\d/\d{4} \d\d:\d\d:\d\d ']
pagers:
  - marker: '-- \[Q quit\|D dump\|(?:(?:right|left|up)\|)*down\]'
  - {marker: '-- \[Q quit\|D dump(?:\|(?:right|left|up))+\]', key: q}
  - {marker: '-- \[Q quit\|D dump\|C-z pause[^\]]*\]', live: true, key: ''}
clear_line:
  - {prompt: '.*\].*>', key: ctrl-c}
masks:
  - {when: [snmp community, snmp/community], pattern: 'snmp[ /]community[ /](?:add|set)\b.*? name=<value>'}
  - {when: [/snmp], after: '^/snmp[ /]community\s*$', pattern: '^(?:add|set)\b.*? name=<value>', until: '^/'}
  - {when: [community pr, community/pr], after: 'snmp[ /]community[ /]pr', pattern: '^\s*\d+  *+(?>(?:[*X]+ +)*)(?>(?:name=)?)(?!;;;)<value>'}
wraps:
  - {when: ['\'], pattern: '^(?:add|set|/|\s).*(\\)$'}
menus: ['\] (/[\w /-]+)(?:<SAFE>|>)']
notices: ['\[Safe Mode (?:taken|released)\]']
commands:
  # In a menu the path is left out, so each rule holds with and without one.
  words:
    menu: ['/', '..', ip, ipv6, interface, system, routing, log, queue, tool, user, ppp, snmp, file, radius, certificate,
      mpls, caps-man, disk, port, address, route, arp, pool, dns, service, neighbor, firewall, filter, nat, mangle, raw,
      address-list, connection, dhcp-server, dhcp-client, lease, network, hotspot, ipsec, policy, peer, identity, ethernet,
      bridge, host, vlan, bonding, wireless, wifi, wireguard, peers, registration-table, list, member, pppoe-client,
      pppoe-server, bgp, ospf, session, instance, area, secret, active, profile, simple, tree, resource, routerboard,
      package, clock, health, ntp, client, script, scheduler, logging, community, group, switch, poe]
    looks: ['pr[int]', 'exp[ort]', get, find, monitor, monitor-traffic, ping, traceroute, torch, quit]
    alters: [add, 'se[t]', 'rem[ove]', 'en[able]', 'di[sable]', 'mov[e]', 'imp[ort]', run, 'uns[et]', 'ed[it]', 'com[ment]',
      'rel[ease]', 'ren[ew]', 'res[et]', 'reset-*', fetch, save, load, send, flush, make-static, power-cycle, blink, start,
      stop, sign, at-chat, ssh-exec, install, upgrade, download, cancel, kill, resend, refresh]
  read:
    - '... @looks'
    - '@menu {@menu} $'
    - '{/} ip route check'
    - '{/} tool profile|ip-scan'
    - ':put|:len|:typeof|:tostr|:tonum|:pick|:find|:resolve|:ping|:delay|:quit'
    - 'show *' # no command here, and so harmless
  change:
    - '... @alters'
    - '... @looks ... f=*|fi=*|fil=*|file=*|do=*|append'
    - '/ ... add|set ... reb[oot]|shut[down]'
    - '/ ... script|scheduler * reb[oot]'
  destructive:
    - '/ ... reb[oot]|reset-c[onfiguration]|format-drive'
    - '{/} sy[stem] reb[oot]|shut[down]|res[et]|reset-c[onfiguration]'
    - 'reset-c[onfiguration]|format-drive'
    - '{/} disk format*'
    - '{/|sy[stem]} backup load'
    - '{/|sy[stem]} pac[kage] {update} install|downgrade|uninstall'
    - '{/|sy[stem]} routerboard upgrade'
    - '{/} file rem[ove]'
    - '{/} routing bgp|ospf|rip instance|template rem[ove]|di[sable]'
    - '... rem[ove]|di[sable] <find>|<*_find>|<find_where>|numbers=<find>'
    - '... set <find>|<*_find> ... disabled=yes'
    - '... kill-connections'
  prefixes: [':execute|:do']
  nested: true
examples:
  refusals: ['expected closing brace (line 12 column 40)']
  lines:
    prompt:
      - '[admin@gw1] > '
      - '[admin@gw1] /ip address> '
      - '[admin@gw1] /ip/route<SAFE> '
      - '<ery-long-branch-office-name] > '
    continuation: ['{... ', '"... ']
    question: ['To remove this default configuration type "r" or hit any other key to continue.', 'Reboot, yes? [y/N]: ', 'Please press "Enter" to continue!', 'numbers: ']
    secret: ['new password> ']
    pager: ['-- [Q quit|D dump|down]', '-- [Q quit|D dump|right|up|down]', '-- [Q quit|D dump|C-z pause]']
  errors: ['bad command name foo (line 1 column 2)', 'syntax error (line 1 column 5)', 'failure: already have such address']
  read: ['/interface', 'ethernet print',
    /ip addr pr, /ip address, /ip address print, /ip/route/print detail, /export, print, /ping 192.0.2.1 count=3, ':put [/system clock get time]']
  change:
    - 'dis ether1'
    - 'enable 3'
    - 'disable'
    - ':put [/system backup save]'
    - ':put [save]'
    - ':put "$[/ip dns cache flush]"'
    - 'run print'
    - 'sh x'
    - /ip address add address=10.0.0.1/24 interface=ether1
    - /export file=backup
    - /ip route rem [ find gateway=192.0.2.1 ]
    - /ip dhcp-client release [ find ]
    - /ip address remove [find comment=old]
    - ':put [/ip address add address=10.0.0.1/24]'
    - '/ip address print; /ip address disable 0'
    - '/system scheduler add name=undo on-event="/system reboot"'
  destructive:
    - '/interface disable [find]'
    - '/disk format usb1'
    - ':execute "/system reboot"'
    - /system reboot
    - /system/reset-configuration
    - /sys reb
    - /ip firewall filter remove [ find ]
    - /system backup load name=x
    - /system package update install
    - /ip address remove [find]
    - ':put [/system reboot]'
    - '/ip address print; /system shutdown'
    - ':if (true) do={/system reboot}'
  masked:
    - "/snmp community print\n #  NAME  ADDRESSES\n 0 * «Zx9qLong»  ::/0\n 1   name=\"«Qw8pLong»\" addresses=::/0"
    - '  wpa2-pre-shared-key: «Zx9qLong»'
    - 'add name=u1 password=«Zx9qLong» service=pppoe'
    - 'set wpa2-pre-shared-key="«two words»" mode=dynamic-keys'
    - 'add ipsec-secret=«Zx9qLong» private-key="«abcdefg=»" public-key="hijklmn="'
    - "add name=u1 password=«Zx9q\\\n    Long» service=pppoe"
    - "add name=u1 password=\\\n    «Zx9qLong» service=pppoe"
    - "/snmp community\nset [ find default=yes ] name=«Zx9qLong»\n/ip pool\nadd name=pool1"
  untouched: [/ppp secret print, /snmp community print, "add comment=\"password=none\" \\\n    name=ether1"]
