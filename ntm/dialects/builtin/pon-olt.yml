# ZTE C300/C320, C-Data and V-SOL OLTs.
family:
  prompts: ['[\w][\w.:/|+~* -]{0,80}(?:\([\w.:/@+ ,*-]{1,80}\))* ?[>#]']
errors: ['%(?:Error|Code) \d+']
masks:
  - {when: [_control enable], pattern: '(?:admin|user)_control enable \S+ +<value>'}
notices: ['%Info \d+', '\.*\[Successful\]', '\S+: trunk vlan allowed on this port:']
commands:
  change: ['pon-onu-mng']
  destructive: ['reset-card|del-card|swap', 'update-cpld|update-boot']
examples:
  lines:
    prompt: ['olt1(gpon-onu-mng 1/2/1:5)#', 'RT_01|192.0.2.4-Site_OLT(config)# ', 'Roof OLT> ']
    question: ['Confirm to reboot? [yes/no]:']
    pager: [' --More--', "  --More ( Press 'Q' to quit )--", 'auth_mode wpa2psk encry --More-- ']
  errors: ['% Unknown command.', '%Error 20200: Invalid input detected']
  logs: ['2026/05/25 18:51:33   ONU Port Los   PON 0/3 ONU 98']
  read: [show onu info, terminal length 0]
  change: [configure terminal, pon-onu-mng gpon-onu_1/2/1:5, no onu 5, write]
  destructive: [reboot, reset-card slotno 2, restore factory, erase startup-config]
  untouched: ['acl ping ipv4_control enable 198.51.100.26 255.255.255.0']
  masked:
    - 'user add ops login-password «Zx9qLong»'
    - 'user role ops ADMIN enable-password «Zx9qLong»'
    - 'onu 1 pri wifi_ssid 1 name home auth_mode wpa2psk shared_key «Zx9qLong» rekey_interval 0'
    - 'onu 2 pri username admin_control enable admin «Zx9qLong» user_control enable user «Qw8pLong»'
    - 'snmp-server host domain olt.example.com version 2c community «Zx9qLong»'
    - '  pppoe 1 nat enable user u1 password «Zx9qLong»'
