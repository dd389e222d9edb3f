# The commands that many families share.
commands:
  words:
    drop: ['cle[ar]', 'res[et]', 'rest[art]', 'disc[onnect]', kick, cut, flush, terminate]
    routing: [bgp, ospf, ospfv3, ospf3, ospf6, isis, eigrp, rip, ripng, ldp, mpls, rsvp, pim, msdp, bfd, babel]
    tunnels: ['cry[pto]', ipsec, ike, ikev1, ikev2, isakmp, l2tp, l2tpv3, pptp, vpdn, vpn, vpn-sessiondb, dmvpn, sslvpn,
      xconnect, l2vpn, omp]
    clients: [pppoe, pppoe-server, ppp, ipoe, subscriber, subscribers, sss, 'sess[ions]', access-session, access-user, dot1x,
      authentication, nat, nat64, cgn, xlate, conn, connection, connections, local-host, dhcp, dhcpv6, ap, station, onu,
      onus, ont, onts]
    peers: ['nei[ghbors]', 'adj[acency]', peer, peers, 'sess[ions]', sa, security-associations, tunnel, tunnels, connection,
      connections, database, 'proc[ess]', 'bind[ing]', 'trans[lations]', table, client, server, relay, lsp]
    all: [all, '[*]', 'pr[ocess]', external, internal, all-sessions]
    counters: ['count[ers]', 'stat[istics]', stats, statistic, 'damp[ening]', 'flap*', traffic, events, log, conflict,
      errors, history]
    softly: ['so[ft]', 'soft-*', in, out, import, export]
    startup: ['sta[rtup-config]', 'startup*', '*:startup*', 'nvram:*', boot, 'boot:*', 'saved-config*', backup-config]
    running: ['ru[nning-config]', 'system:run*', 'running*']
    image: ['*.bin', '*.img', '*.rom', '*.ros', '*.cc', '*.had', '*.swi', '*.stk', '*.ipe', '*.bix', '*.fw', '*.firmware',
      'image*', '*:image*', 'firmware*', '*:firmware*', active, backup, primary, secondary]
    remote: ['tftp*', 'ftp*', 'sftp*', 'scp*', 'http*', 'rcp*', 'xmodem*', 'usb*']
    unit: [slot, card, board, module, unit, member, switch, chassis, stack, linecard, fpc, system, device]
  read:
    - 'sh[ow] *'
    - 'pin[g]|ping6|traceroute6|tracert|tracert6|tr[aceroute]|tracepath|mtrace|nslookup|help'
    - 'ex[it]|quit|logout|logoff|end|return'
    - 'ter[minal] l[ength]|wid[th]|pager|mon[itor]|page-break|datadump'
    - 'ter[minal] no mon[itor]|l[ength]|wid[th]'
    - 'skip-page-display $'
    - 'environment no more'
    - 'set cli pager'
    - 'get system|router|hardware|vpn|firewall|config'
    - 'diag[nose] ... list|stat|stats|status|summary|top|show'
    - '!*|#*'
  read_outside_config:
    - 'en[able] $'
    - 'en[able] 0|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15 $'
    - 'disable $'
    - 'ssh|telnet|stelnet * $'
    - 'ssh -l * * $'
    - 'dir|pwd|cd|more|who|whoami'
    - 'history|uptime|version|swversion|slots $'
    - 'no page|paging|pager $'
  change:
    - 'sh[ow] tech* ... file'
    - 'rel[oad]|reboot can[cel]|abort'
    - 'no rel[oad]'
    - 'diag[nose] ... clear|flush|reset|set|del[ete]|kill|restart'
    - '@drop ... @routing ... @all ... @softly'
    - '@drop ... @routing|@tunnels|@clients ... @counters ... @all'
    - '@drop ... @counters ... @routing|@tunnels|@clients ... @all'
    - '@drop ... @routing|@tunnels|@clients ... @all ... @counters'
    - 'cop[y] {/*} @running @startup'
    - 'cop[y] {/*} @running|@startup|@image|flash* @remote ... @startup|@running|@image'
  destructive:
    # The device, or a part of it, goes down.
    - 'rel[oad]|reb[oot]|poweroff|power-off|halt|powercycle|power-cycle'
    - 'power off|down|cycle|reset|reboot'
    - 'no power enable module'
    - 'system|admin|conf[igure]|diagnose|microcode reboot|reload|shutdown|halt|reset|restart|switchover'
    - 'reset|restart|shutdown|offline @unit'
    - '@unit {[0-9]*} reset|reboot|reload|restart|power-off'
    - 'request restart|shutdown system'
    - 'exe[cute] shut[down]'
    # Its storage or its configuration is lost or replaced.
    - 'er[ase]|form[at]|formatlogdisk|zeroize|mkfs'
    - 'factory-reset|factory-default*|factory_reset|factoryreset*|restore-default*|restore-factory*|unconfigure'
    - 'restore|reset|load|set|system|request|conf[igure] factory*'
    - 'restore|reset|load|system default|defaults $'
    - 'reset all $'
    - 'cle[ar] conf[igure] all'
    - 'cle[ar] @running|@startup|config $'
    - 'cle[ar] storage-device|flash*'
    - 'restore config*|image|firmware|@startup'
    - 'cop[y] * ... @startup|@running'
    - 'cop[y] {/*} @remote ... @image'
    - 'cop[y] {/*} @remote flash|flash:|bootflash: ... @image'
    - 'del[ete] $'
    - 'del[ete] @image|*.cfg|*.conf|*.dat|*.text|*.txt|*.zip|*.pat|*.tar|*.tgz|*.old|*.bak'
    - 'del[ete] *:*|saved*|backup*|config*|all $'
    - 'del[ete] /*|*flash*|nvram*|disk*|slot*|usb*:*|cfcard:*|harddisk:*|sd*:*|startup*|file'
    - 'rmdir'
    # Firmware is installed, or chosen for the next start.
    - 'upg[rade]|downgrade'
    - 'update|install|activate|download|load ... firmware*|software|image|bootrom|boot-loader|fpga|cpld'
    - 'firmware|software|image|bootrom|boot-loader upgrade|update|install|activate|revert|download|file|select'
    - 'request system software install'
    - 'boot conf[ig]|set-default|host'
    - 'boot $'
    # Every session, peer, port or subscriber is dropped, or a routing process removed.
    - '@drop ... @routing|@tunnels|@clients ... @all'
    - '@drop {ip|ipv6|security} @routing|@tunnels {@routing|@tunnels} {[0-9]|[0-9][0-9]} {@peers} $'
    - '@drop {ip|ipv6} @routing [0-9]* @peers $'
    - '@drop {ip|ipv6|security|flow|firewall|services} @clients {@clients|@peers} $'
    - '@drop {ip|ipv6} ro[ute] [*]|all'
    - '@drop int[erfaces]|port|ports|line|user|users all $'
    - 'no {ip|ipv6} router @routing'
    - 'no feature @routing'
    - 'bgp shutdown'
    - 'no bba-group'
    - 'no|undo vlan ... *-4093|*-4094'
    - 'undo vlan batch ... to 4093|4094'
    - '@drop cable modem all'
    - 'no ip|ipv6 routing|unicast-routing|forwarding $'
    - 'ont|onu|epon|gpon ... deactivate|del[ete]|reset|reboot|restart|deregister|disable|restore* ... all'
    - 'no|undo|del[ete]|deactivate|disable ont|onu|service-port|vlan|port|ports|interface ... all $'
  modes: ['conf[igure] {t[erminal]|private|exclusive} $', 'sy[stem-view]|edit|top|up $']
  spellings:
    - 'sh[ow]'
    - 'sh[ow] ru[nning-config]|star[tup-config]|ver[sion]|int[erfaces]|vl[an]|inv[entory]|conf[iguration]|ro[ute]|span[ning-tree]'
    - 'sh[ow] ru[nning-config] int[erface]'
    - 'sh[ow] int[erfaces] stat[us]|desc[ription]|br[ief]|te[rse]'
    - 'sh[ow] ip|ipv6 ro[ute]|int[erface]'
    - 'sh[ow] ip|ipv6 ro[ute]|int[erface]|bgp|ospf br[ief]|su[mmary]|nei[ghbors]'
    - 'sh[ow] bgp|ospf|lldp|cdp su[mmary]|nei[ghbors]'
    - 'di[splay]'
    - 'di[splay] cu[rrent-configuration]|sa[ved-configuration]|ver[sion]|int[erface]'
    - 'di[splay] int[erface] br[ief]|desc[ription]'
    - 'di[splay] ip ro[uting-table]|int[erface]'
    - '/exp[ort]'
  prefixes: ['do|do-exec|run|exe[cute]|admin']
  filters:
    - 'i[nclude]|e[xclude]|b[egin]|s[ection]|c[ount]|grep|egrep|no-more|more|json*|xml|format|nz|head|last|tail|wc|sort|uniq|diff'
    - 'm[atch]|ex[cept]|f[ind]|d[isplay]|la[st]|trim|compare|resolve|hold|refresh'
  writing_filters:
    - 'red[irect]|te[e]|ap[pend]|sa[ve]|file|email|request|sh|bash|xargs|vsh'
  remarks:
    - 'desc[ription]|remark|banner|!*|#*'
    - 'snmp-server location|contact'
    - 'neighbor * description'
  hops:
    - 'exi[t]|quit|logout|end|return|en[able]|disable'
  remote_logins: ['ssh|telnet|stelnet|connect|session|attach|rcommand']
examples:
  read: ['show ip int br | format', 'show ip bgp | include *>', 'show ip bgp regexp ^65000_(1|2)$', no page,
    exit, show reload, 'show run | include reload|erase', 'show log | i [0-9]+', '! reload later', enable]
  change: ['clear ip bgp 192.0.2.1', 'clear ip bgp * soft in', 'clear pppoe statistics all', 'clear mac address-table',
    'no router-id', 'copy run tftp://192.0.2.1/a startup-config', 'clear crypto sa peer 192.0.2.1', 'ont deactivate 0 1',
    system default switchport, 'snmp-server location DC1 (rel 2)', 'snmp-server contact Ops & Rest', reload can,
    frobnicate, reload cancel, 'show run > saved.txt', 'description reload; erase', sh]
  destructive: ['clear ip bgp *', 'clear ip ospf process', 'no router bgp 65000', 'clear pppoe all',
    'ont deactivate 0 all', 'er startup-config', 'copy tftp star', 'power off slot 1',
    'config reboot schedule in 5', 'execute shutdown', 'clear crypto sa', 'clear ip nat translation *',
    'delete crashinfo:core1', '? reload', 'relo?ad', exe reboot, request restart system, reload at 02:00 reason do not cancel,
    reload, REBOOT, do reload, 'show clock; reload', factory-reset all, restore factory-defaults]
