# Unix shells, and the pagers that they and FRR's vtysh use.
family:
  prompts:
    - '[#$%]|.*[\w\]~/]\$|.*[@:\]~/].* \$'
    - '.*@.*%'
    - '(?:.*(?:@.*[:\] ]|:[~/]|sh-[\d.]+).*|[~/].* )#'
  shell: true
  exclusive: true
line_questions: ['^(?:rm|cp|mv): .{1,200}\?', '\(yes/no(?:/\[fingerprint\])?\)\?', '^Do you want to continue\? \[Y/n\]', '^Is this ok \[y/(?:d/)?N\]:']
prompts:
  - '(?:\([\w.-]{1,40}\) )?[\w.-]{1,40}@[\w.-]{1,80}[: ][^#$]{0,160}[#$%]'
  - '(?:\([\w.-]{1,40}\) )?\[[\w.-]{1,40}@[^\]]{1,160}\][#$]'
  - '-?[a-z]{0,3}sh-[\d.]+[#$]'
  - '[#$%] |[~/][\w./-]{0,160} [#$%]'
  - '(?:\[[\w:]{1,40}\] )?(?:\[[\w.:@ ~/-]{1,160}\] ?|[\w.:@~/-]{1,160} ?)\$'
  - '[\w.-]{1,80}:[~/][\w./-]{0,160}[#$]'
continuations: ['(?:d?quote|heredoc|for|while|if|pipe)?> ', '\.\.\. ']
questions: ['^(?:rm|cp|mv): .{1,200}\?']
errors:
  - '-?(?:\S*/)?\w*sh: .*(?:not found|syntax error|Permission denied|No such file or directory)'
  - '[\w.-]+: (?:cannot |invalid option|unrecognized option|.*: (?:No such file or directory|Permission denied)$)'
pagers:
  - marker: '^(?:\S+ )?lines \d+-\d+(?:/\d+)?(?: \d+%)?'
  - {marker: '^(?:(?:\S+ )?lines \d+-\d+/\d+ )?\(END\)', key: q}
  - {marker: '^:', weak: true}
  - {marker: '^\S+ \(END\)', key: q, weak: true}
  - marker: '^ ?Manual page \S+ line \d+(?:/\d+)?(?: \d+%)? \(press h for help or q to quit\)'
  - {marker: '^ ?Manual page \S+ line \d+/\d+ \(END\) \(press h for help or q to quit\)', key: q}
file_pagers: ['(?:sudo +)?(?:\S*/)?z?less ']
masks:
  - {when: [com2sec], pattern: '^\s*com2sec6? \S+ \S+ +<value>'}
  - {when: [snmpwalk, snmpget, snmpset, snmpbulk], pattern: 'snmp(?:bulk)?(?:walk|get|set)\b.*? -c ?<value>'}
  - {when: [rocommunity, rwcommunity], pattern: '^\s*r[ow]community6? +<value>'}
  - {when: [createuser], pattern: '^\s*createUser .*?\b(?:MD5|SHA[\d-]*) +<value>(?: +(?:DES|AES[\d-]*) +<value>)?'}
  - {when: [snmpwalk, snmpget, snmpset, snmpbulk], pattern: 'snmp(?:bulk)?(?:walk|get|set)\b.*? (?-i:-A) ?<value>(?:.* (?-i:-X) ?<value>)?'}
  - {when: [cbc(, ctr(, 'aead ', auth], pattern: '^\s*(?:enc|aead|auth(?:-trunc)?) \S+ (0x[\da-f]+)'}
  - {when: [' -u '], pattern: '\bcurl\b.* -u [^\s:]+:<value>'}
  - {when: [mysql], pattern: '\bmysql\w*\b.* (?-i:-p)(\S+)'}
  - {when: [sink], pattern: '^\s*(?:trap2?|inform)sink \S+ +<value>'}
  - {when: [secrets], after: '(?:chap|pap)-secrets\s*$|^# Secrets for authentication', pattern: '^(?!#)\S+\s+\S+\s+<value>', lines: 100000}
  - {when: [sshpass], pattern: '\bsshpass +-p ?<value>'}
commands:
  words:
    ip_flags: ['-br', '-brief', '-4', '-6', '-s', '-d', '-j', '-p', '-o', '-c', '-h', '-json', '-details', '-stats',
      '-color', '-oneline']
  read:
    - 'ls|ll|dir|cat|zcat|tac|less|zless|more|head|tail|grep|egrep|fgrep|zgrep|cut|tr|column|sort|nl|wc|diff|cmp|jq|od|hexdump|strings'
    - 'echo|printf|seq|sleep|true|test|pwd|cd|exit|logout|clear|help|man|which|whereis|type|printenv|basename|dirname|readlink|realpath'
    - 'uname|uptime|id|groups|who|whoami|w|last|lastlog|df|du|free|ps|pgrep|pidof|pstree|top|htop|vmstat|iostat|mpstat|nproc|arch|getent'
    - 'stat|file|find|findmnt|tree|md5sum|sha1sum|sha256sum|sha512sum|cksum|blkid|dmidecode|lsb_release|pveversion'
    - 'lsblk|lscpu|lsmod|lsof|lspci|lsusb|lshw|lsmem|modinfo|logread|journalctl|dmesg'
    - 'ping|ping6|traceroute|traceroute6|tracepath|mtr|arping|fping|dig|host|nslookup|whois|netstat|nstat|ss|tcpdump|ladvdc|lldpctl'
    - 'snmpwalk|snmpget|snmpbulkwalk|iptables-save|ip6tables-save|ntpq|ntpstat|iwinfo'
    - 'sensors|history|mount|vtysh|birdc|wg|hostnamectl|timedatectl|resolvectl|networkctl|nmcli|chronyc|bluetoothctl|alias $'
    - 'hostname {-f|-i|-s|-d|-a|--fqdn} $'
    - 'date {-u|-r|-i*|+*|%*} $'
    - 'uniq {-*} $'
    - 'ifconfig|iwconfig {-a} $'
    - 'ifconfig|iwconfig * $'
    - 'arp|route {-a|-n|-an|-na|-e|-v|-4|-6|-en|-ne} $'
    - 'arp -a|-n|-an * $'
    - 'ethtool {-i|-k|-s|-g|-m|-c|-a|-l|--statistics|--driver|--show-*} * $'
    - 'ip|bridge|tc {@ip_flags} * $'
    - 'ip|bridge|tc {@ip_flags} * sh[ow]|l[ist]|ls|get'
    - 'ip {@ip_flags} a[ddress] s'
    - 'ip xfrm state|policy {list} $'
    - 'iptables|ip6tables|ebtables {-t|filter|nat|mangle|raw|-n|-v|-w} -l|-s|-nl|-vl|-nvl|-vnl|--list*'
    - 'nft {-a|-n} list'
    - 'conntrack -l'
    - 'conntrack -s|-c $'
    - 'sed -n [0-9]*p * $'
    - 'brctl show|showmacs|showstp'
    - 'ipset|pct|qm|virsh|opkg|apt|dnf|yum|snap|pip list*|status|info|show'
    - 'pct|qm config'
    - 'wg|uci|lldpcli|ovs-vsctl|bluetoothctl|ufw|ipsec|hostnamectl|timedatectl|resolvectl|networkctl show|status|statusall|list*|get'
    - 'birdc|birdc6|accel-cmd {-r} show'
    - 'nmcli {-*} d[evice]|c[onnection]|g[eneral] {show|status} $'
    - 'nmcli {-*} d[evice]|c[onnection] show'
    - 'iw dev|list $'
    - 'iw {dev} * info|link'
    - 'iw {dev} * station dump'
    - 'chronyc {-n} sources|tracking|sourcestats'
    - 'systemctl {--*} status|is-*|list-*|cat|show'
    - 'systemctl {--*} $'
    - 'service * status $'
    - 'sysctl {-a|-n} {*.*} $'
    - 'docker|podman ps|images|logs|inspect|stats|version|info'
    - 'dpkg -l|-s|--list'
    - 'rpm -q*'
    - 'crontab|sysupgrade|fdisk -l $'
    - 'ssh|telnet * $'
    - 'ssh -l * * $'
    - 'show *' # inside vtysh -c
    - 'sh ip|ipv6|bgp|run|int|interface|ver'
  change:
    - 'shutdown -c'
    - 'rm|mv|cp'
    - 'journalctl ... --vacuum*|--rotate|--flush|--sync|--setup-keys'
    - 'ss ... -k*|-[a-z]*k*|--kill'
    - 'dmesg ... -c*|-[a-z]*c|-n|-d|-e|--clear|--read-clear|--console*'
    - 'sort|tree ... -o*|-[a-z]*o|--output*|--compress*'
    - 'less ... -o*|--log-file*'
    - 'find ... -exec*|-ok*|-fprint*|-fls'
    - 'tcpdump ... -w*|-[a-z]*w|-z*'
    - 'sysctl ... *=*'
    - 'iptables-save|ip6tables-save ... -f|--file*'
    - 'iptables|ip6tables|ebtables ... -a|-i|-d|-r|-z|-j|-x|--zero'
    - 'ntpq ... *config*'
    - 'vtysh ... -w|-f|-b|--*'
    - 'ovs-vsctl ... --'
    - 'nft ... *;*'
    - 'conntrack ... -z|--zero'
    - 'ifconfig|iwconfig|ethtool -[!aiksgmcl-]* $'
  destructive:
    - 'shutdown now|-r|-h|-p|+*|[0-9]*'
    - 'init|telinit 0|1|6'
    - 'systemctl ... reboot|poweroff|halt|kexec|suspend|rescue|emergency'
    - 'systemctl stop|restart|disable ... frr*|bird*|quagga*|bgpd*|ospfd*|network*|systemd-networkd*|accel-ppp*|strongswan*'
    - 'service frr|bird*|quagga|network*|accel-ppp|strongswan stop|restart'
    - '/ etc init.d frr|bird*|quagga|network* stop|restart'
    - 'birdc|birdc6 down'
    - 'birdc|birdc6 disable|restart all'
    - 'mkfs*|mkswap|wipefs|shred|blkdiscard|fdisk|sfdisk|sgdisk|parted|firstboot|jffs2reset|sysupgrade|mtd|kexec'
    - 'dd ... of=/dev/*'
    - 'rm ... -r*|-fr*|-vr*|--recursive'
    - 'iptables|ip6tables {-t|filter|nat|mangle|raw|-w} -f|--flush'
    - 'iptables|ip6tables ... -p input|output|forward drop'
    - 'nft flush ruleset'
    - 'conntrack -f'
    - 'accel-cmd terminate all'
    - 'killall|pkill ... pppd|bgpd|ospfd|zebra|bird*|accel-pppd'
    - 'ifdown -a|--all'
    - 'find ... -delete'
    - '/ proc sysrq-trigger'
    - 'ssh ... reboot|poweroff|halt $'
    - 'ip r[oute]|xfrm ... flush {table|main|all} $'
  prefixes:
    - 'sudo|doas|nohup|exec|command|busybox|time|env|nice|xargs|lang=*|lc_all=*|tz=*'
    - 'timeout *'
    - 'watch {-d|-n*|[0-9]*}'
    - 'sudo -u|-g *'
    - 'sh|bash|vtysh -c'
    - 'ip netns|vrf exec *'
    - '/ {usr} bin|sbin'
  hops: ['cd|pushd|popd|su|sh|bash|zsh|csh|vtysh|source|.|deactivate|chroot|nsenter|birdc', 'sudo -i|-s', 'docker|kubectl|podman exec']
examples:
  lines:
    prompt: ['~ #', 'ops@host:~$ ', '[root@host etc]# ', 'bash-5.2$ ', '$ ', '# ', '/ # ', 'host:~# ']
    continuation: ['> ']
    question: ['Are you sure you want to continue connecting (yes/no/[fingerprint])? ', "rm: remove file 'x'? "]
    secret: ["Enter passphrase for key '/home/ops/.ssh/id_rsa': "]
    pager: ['lines 1-23 ', '(END)', ':', '--More--(45%)']
  errors: ['bash: foo: command not found', "ls: cannot access 'x': No such file or directory"]
  read: ['sudo ping -c 3 192.0.2.1',
    'arp -a', 'brctl show', 'ethtool eth0', 'iptables -L -n',
    'iptables -t nat -nvL', 'ip -br -4 a', 'ethtool -S eth0', 'find /etc -name x',
    'vtysh -c "show ip route"', 'cat x 2>/dev/null | sort', ip -br a,
    'cat /etc/os-release | grep ID | head -1', uname -a, ip addr show, sudo cat /etc/hosts]
  change: ['sudo dmesg -c', 'conntrack -s 192.0.2.1 -D',
    'sh fix.sh', '!!', 'cat a | sort -o b', 'ss --kill dst 192.0.2.1',
    'cat a | uniq - b', 'ls | grep a|sh', 'ethtool -s eth0 speed 100', 'ip l s eth0 down',
    'sysctl net.ipv4.ip_forward=0', 'iptables -A INPUT -s 192.0.2.1 -j DROP',
    find / -exec touch a, 'cat x | grep a > y', 'echo x > /etc/motd', rm x, ip addr add 10.0.0.1/24 dev eth0, 'cat x | sh', 'echo $(touch x)', hostname x]
  destructive: ['vtysh -c ''clear ip bgp *''', 'iptables -F', 'description x; reboot',
    "sh -c 'reboot'", 'vtysh -c "show x" -c "write erase"', sudo -u root reboot, /bin/rm -rf /,
    sudo reboot, sudo /sbin/reboot, shutdown -r now, rm -rf /, 'ls && reboot', 'echo `reboot`', mkfs.ext4 /dev/sda]
  masked: ['root:«$6$abc$defghij»:19000:0:99999:7:::', 'rocommunity «Zx9qLong» default', 'PrivateKey = «abcdefg=»']
  untouched: ['echo $1 $HOME', 'PasswordAuthentication yes']
