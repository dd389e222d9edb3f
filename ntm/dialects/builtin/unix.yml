# Unix shells, and the pagers that they and FRR's vtysh use.
family:
  prompts:
    - '[#$%]|.*[\w\]~/]\$|.*[@:\]~/].* \$'
    - '.*@.*[: ].*%'
    - '(?:.*(?:@.*[:\] ]|:[~/]|sh-[\d.]+).*|[~/].* )#'
  shell: true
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
masks:
  - {when: [com2sec], pattern: '^\s*com2sec6? \S+ \S+ +<value>'}
  - {when: [snmp], pattern: '\bsnmp(?:bulk)?(?:walk|get|set)\b.*? -c ?<value>'}
  - {when: [communit], pattern: '^\s*r[ow]community6? +<value>'}
  - {when: [key], pattern: '^\s*(?:Private|Preshared)Key *= *(\S+)'}
commands:
  read:
    - 'ls|cat|less|head|tail|grep|egrep|echo|printf|uname|uptime|id|df|du|free|ps|wc|stat|which|netstat|seq|sleep|true'
    - 'hostname|date|dmesg|ifconfig|mount|vtysh $'
    - 'journalctl|ss'
    - 'ip -br|-4|-6|-s|-d a[ddress]|r[oute]|l[ink]|n[eighbor] $'
    - 'ip a[ddress]|r[oute]|l[ink]|n[eighbor] $'
    - 'ip a[ddress]|r[oute]|l[ink]|n[eighbor] show|list|get'
    - 'systemctl status|is-active|list-units'
  change:
    - 'shutdown -c'
    - 'rm|mv|cp'
    - 'sh -*'
    - 'journalctl|ss ... --vacuum*|--rotate|-k'
  destructive:
    - 'shutdown now|-r|-h|-p|+*'
    - 'init|telinit 0|6'
    - 'systemctl ... reboot|poweroff|halt|kexec'
    - 'mkfs*|wipefs|shred|fdisk|parted|firstboot|sysupgrade'
    - 'dd ... of=/dev/*'
    - 'rm ... -r*|-fr*|-vr*|--recursive'
  prefixes: ['sudo|doas|nohup|exec|command|busybox|time|env', 'timeout *', 'sudo -u|-g *', 'sh|bash|vtysh -c', '/ bin|sbin', '/ usr bin|sbin']
  filters: ['egrep|head|tail|less|wc|cut|tr|cat|column|sort|uniq']
  writing_filters: ['sh|bash|xargs']
  hops: ['cd|pushd|popd|su|sh|bash|zsh|csh|vtysh|source|.|deactivate|chroot|nsenter|birdc', 'sudo -i|-s', 'docker|kubectl|podman exec']
examples:
  lines:
    prompt: ['~ #', 'ops@host:~$ ', '[root@host etc]# ', 'bash-5.2$ ', '$ ', '# ', '/ # ', 'host:~# ']
    continuation: ['> ']
    question: ['Are you sure you want to continue connecting (yes/no/[fingerprint])? ', "rm: remove file 'x'? "]
    secret: ["Enter passphrase for key '/home/ops/.ssh/id_rsa': "]
    pager: ['lines 1-23 ', '(END)', ':', '--More--(45%)']
  errors: ['bash: foo: command not found', "ls: cannot access 'x': No such file or directory"]
  read: ['vtysh -c "show ip route"', 'cat x 2>/dev/null | sort', ip -br a,
    'cat /etc/os-release | grep ID | head -1', uname -a, ip addr show, sudo cat /etc/hosts]
  change: [find / -delete, 'cat x | grep a > y', 'echo x > /etc/motd', rm x, ip addr add 10.0.0.1/24 dev eth0, 'cat x | sh', 'echo $(touch x)', hostname x]
  destructive: ["sh -c 'reboot'", 'vtysh -c "show x" -c "write erase"', sudo -u root reboot, /bin/rm -rf /,
    sudo reboot, sudo /sbin/reboot, shutdown -r now, rm -rf /, 'ls && reboot', 'echo `reboot`', mkfs.ext4 /dev/sda]
  masked: ['root:«$6$abc$defghij»:19000:0:99999:7:::', 'rocommunity «Zx9qLong» default', 'PrivateKey = «abcdefg=»']
  untouched: ['echo $1 $HOME', 'PasswordAuthentication yes']
