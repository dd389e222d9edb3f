# What many families share. docs/devices.md explains the format.
prompts:
  - '[\w][\w.:/@|+~*-]{0,80}(?: [\w./-]{1,40}){0,2}(?: ?\([\w.:/@+ ,*"-]{1,80}\)){0,3}(?::\d+)? ?(?:>>?|#)'
  - '\([\w .:/-]{1,60}\) ?(?:[*^]?\[[\w/-]{1,40}\] ?)?(?:\([\w .:/"-]{1,60}\) ?)?[\w-]{0,30}[>#]'
  - '[\w.-]{0,60} ?\[[\w :.@~/-]{1,60}\] ?(?:\([\w /-]{1,60}\) ?)?[\w.-]{0,60}[>#]'
  - '(?:[\[(][\d:]{1,10}[\])] ?|[\d:]{1,10} )\w[\w.:@/-]{0,80}(?:\([\w./ -]{1,80}\))? ?[>#$%]' # after a counter or a clock
  - '[*!]? ?[A-Z]:[\w.@-]{1,80}(?:>[\w.-]{1,40}){0,12}[#$]' # a path of modes
  - '(?:\w[\w.:/-]{0,60} ?)?[=-]>' # boot loaders and others with an arrow
  - 'admin:'
not_prompts:
  - '\[(?i:ok|done|failed|error|success|up|down)\]'
  - '.*(?:<cr>|<\w+ [\w ]+>)'
  - '(?:.*\s)?[-=]{2,}>|.*\S \S+ [-=]>'
  - '.*</[\w:-]+>'
questions:
  # A choice, with or without a default.
  - '[\[(<{] ?(?:y|yes|\(y\)es|n|no) ?(?:[/,|]| or ) ?(?:n|no|\(n\)o|y|yes)\b(?: ?[/,|] ?[\w\[\]() -]{1,20}){0,4} ?[\])>}][ ?:.]*(?:[\[(](?:default[ :=]*)?\w{1,8}[\])])?[ ?:>]*'
  - '\b(?:y/n|yes/no) ?[?:]'
  - '\(y - [^()]*, n - [^()]*\)'
  - '\b(?:enter|type) [''"]?(?:y|yes)[''"]? (?:or|to|for) [^\n]{1,70}[:>?]'
  - '\[(?:y|n|yes|no)\] ?[?:]'
  - '\? {0,4}(?:\[[^\[\]]{0,40}\]|\(\w{1,12}(?: ?[/,|] ?\w{1,12}){0,6}\)|\{[\w ,/|]{1,30}\})[ :>]*'
  # A request that ends in a colon or a default.
  - '^\W{0,4}(?:please )?(?:enter|select|choose|input|type|specify)\b[^:\n]{1,100}(?:\[[^\[\]]{0,60}\])? ?[:?]'
  - '^\W{0,4}(?:your )?(?:choice|selection|option)(?: ?[\[(][^:]{1,40})? ?[:?]'
  - '^(?:do you (?:really )?(?:want|wish)|are you sure|would you like)\b[^\n]{0,160}\?'
  - '\b(?:press|hit|type) "?[<\[]?(?:enter|return|cr)[>\]]?"?(?: key)?(?: (?:to|for|when) [\w ,''"<>/-]{1,80})?[.!:]*'
  - '\bpress the enter key\):'
line_questions: ['\b(?:enter|type|input) [''"]yes[''"][^\n]{0,70}[:>?]']
saving_questions: ['\b(?:save|commit)\b']
one_key_questions:
  - '\b(?:press|hit|strike) any (?:other )?key(?: (?:to|for|when) [\w ]{1,40})?\]?[.!:]*'
usernames:
  - '^\W{0,4}(?:(?!last |failed )[\w.()-]+ ){0,2}(?<!last )(?<!failed )(?:[a-z\d]+_)*(?:log ?[io]n(?: as| name| id)?|user[ _]?(?:name|id)?) ?:'
  - '^(?:please )?enter (?:your )?(?:login(?: name)?|user ?(?:name|id)?) ?:'
  - '^\W{0,4}(?:логин|имя пользователя|benutzer(?:name)?|utilisateur|usu[aá]rio|用户名) ?[:：]'
passwords:
  - '^\W{0,4}(?:[^\s:]{1,100} ){0,4}(?:[a-z\d]+_)*(?:pass ?word|passwd)(?: for [^\s]{1,100})? *[:>]'
  - '^\W{0,4}(?:\w{1,20} ){0,2}(?:пароль|passwort|kennwort|mot de passe|contraseña|senha|hasło|heslo|wachtwoord|lösenord|parola|şifre|\w{0,6}(?:密码|密碼|口令|パスワード|비밀번호|암호)) ?[:：]'
secrets:
  - '\b(?:new|old|current|again|confirm|retype|re-?enter|repeat|verify|one-time|otp)\b[^:]{0,40}\bpassword\b[^:]{0,60}[:>]'
  - '\bpassword\b[^:]{0,30}\b(?:again|confirmation)\b[^:]{0,20}:'
  - '^\W{0,4}(?:нов\w+|стар\w+|повтор\w+|подтвер\w+|neues|nouveau|nueva|nova|新|旧|确认)[^:：]{0,30}(?:парол\w+|passwort|mot de passe|contraseña|senha|密码)[^:：]{0,20}[:：]'
  # A secret's word in a short label, before whom it is for, its rules or its default.
  - '^\W{0,4}(?:\S{1,100} ){0,5}(?:[a-z\d]+_)*(?:pass ?code|pass ?phrase|secret|pin|otp|token|token ?code|community(?: string)?|(?:verification|authentication|security|access|otp|one-time|2fa|mfa) code|(?:shared|pre-?shared|encryption|authentication|privacy|secret|master) key)(?: (?:for|of) [^:]{1,120}| ?\([^:]{1,60}\)| *\[[^\[\]]{0,60}\])? ?:'
  - '^\W{0,4}(?:\S{1,100} ){0,5}password(?: *\[[^\[\]]{0,60}\]| ?[(<][^:]{1,80}| (?:for|of) \S+ [^:]{1,60}) ?:'
  - '^\W{0,4}(?:please )?(?:enter|input|type)\b[^:]{0,50}\b(?:password(?! *:)|passphrase|secret)\b[^:]{0,80}:'
  - '^\W{0,4}(?:enter )?code ?:'
  - '^(?:new|confirm|enter|re-?enter) (?:\w+ ){0,2}key ?:'
  - '^passcode or option[^:]{0,20}:'
progress:
  - '^\s*[!.]+'
  - '\.\.\.'
  - '#{3,}|\bplease wait\b\W*|^\^C|^\s*\d+(?: +[\d.]+ ?ms(?:ec)?| +\S+ \(\S+\)| +[\d.]{7,}| +\*)+'
  - '^Translating "[^"]*"\.\.\..*'
  - '^[!.#=*UQMeE?&]{3,}'
  - '(?<![\w:@.-])[\d.]+ ?%\)?'
login_failures:
  - 'authentication fail|login (?:incorrect|invalid|failed)|access denied|permission denied'
  - '(?:bad|invalid|incorrect|wrong) (?:user ?name or |login/)?passwords?'
errors:
  - '%%? ?(?i:invalid|unavailable|ambiguous|incomplete|unknown|unrecognized|bad |error|too many|parameter error|wrong|missing|malformed|no such|there is no matched|command (?:incomplete|rejected|authorization|not)|access denied|authorization (?:failed|denied)|permission denied|cannot|can''t|failed|not allowed)'
  - '(?i:error)(?:\[\d+\])? ?:(?! *\d+(?![\d.:/]))'
  - '-*\^\s*$'
  - '(?:command|value) parse error|Command fail\.|Unknown action \d'
  - '(?:Invalid (?:syntax|range)|Server error ?:|Validation Error|(?:Ambiguous|Incomplete) input:)'
  - '(?:MINOR|MAJOR|CRITICAL): [A-Z_]+ '
  - '(?:Set|Commit|Delete) failed|The specified configuration node is not valid'
  - '(?:\w+ )?(?i:syntax error|unknown command|invalid (?:command|input|parameter)|unrecognized command|incomplete command|ambiguous command)\b'
  # What is wrong, and with which part of the line.
  - '[%*!? ]*(?i:(?:invalid|incorrect|illegal|unknown|unrecogni[sz]ed|unsupported|ambiguous|incomplete|bad|wrong|no such|missing(?: mandatory| required)?) (?:command|input|parameter|keyword|token|argument|entry|syntax|option)s?)\b(?! *[:=]? *\d)'
  - '[%*!? ]*(?i:(?:this )?command (?:is )?(?:not (?:found|supported|authori[sz]ed|allowed|available|recogni[sz]ed)|authori[sz]ation failed|rejected)|permission denied|insufficient privilege)'
  - '.{1,120} \(line \d+ column \d+\)$'
# After a change, a short reply with one of these is a refusal.
refusal_words:
  - '\b(?:invalid|illegal|incorrect|wrong|bad|unknown|unrecogni[sz]ed|unsupported|ambiguous|incomplete|malformed|inconsistent)\b'
  - '(?<!no )(?<!\b0 )(?<!without )\b(?:errors?|err|fail(?:s|ed|ure)?)\b(?! *[:=]? *0\b)|unsuccessful'
  - '\b(?:denied|refused|rejected|disallowed|forbidden|prohibited|aborted|unavailable|insufficient|read-only)\b'
  - '\b(?:cannot|can not|can.t|could not|couldn.t|unable to|must|only (?:allowed|supported|valid)|requires)\b'
  - '(?:\bnot|n.t) (?:be |been |yet )?(?:allowed|permitted|supported|authori[sz]ed|valid|found|exist|configured|defined|enabled|available|possible|recogni[sz]ed|match|created)'
  - '\balready (?:exist|running|in use|used|assigned|configured|defined|belong|a member|ha[sv])|\bin use\b'
  - '\bno (?:such|matching|privilege|permission|password set)|\bthere is no\b|\b(?:missing|expected|expecting)\b'
  - '\btoo (?:many|few|long|short|large|big|small)|out of range|\bexceed|\bconflict|\boverlap|\bduplicate|\bmismatch'
  - '\b(?:please|specify|configure|create|remove|delete|disable|enable)\b.{0,80}\bfirst\b'
# A change may print these. They win over the words above.
notices:
  - '[%*! ]*(?i:info(?:rmation)?|warning|warn|note|notice|caution|tip)(?: ?\[\d+\])?(?: ?[:!-]|\s*$)'
  - '(?i:enter(?:ing)?|exit(?:ing)?|leaving) .{0,40}(?i:configuration|config|system view|mode)\b'
  - '(?i:building|sav(?:e|ing)|writing|current) .{0,40}(?i:config)(?!.*(?i:fail|error|not))'
  - '[A-Z][a-z]{2} [A-Z][a-z]{2} +\d{1,2} \d\d:\d\d:\d\d' # the time, which some print after each command
# And these, unless they also hold a word of refusal.
successes:
  - '\b(?:success|successful|successfully|succeed|succeeded|succeeds|complete|completed|done|ok|saved|created|applied)\b'
  - '^\s*[*!]?(?:\([\w:-]+\))?(?:\{[\w:-]+\})?(?:\[[^\[\]]*\])?\s*(?<=[\]}])\s*$|^\s*--\{.*\}--' # the upper line of a prompt
  - '^\s*(?:\w+ ){0,2}(?:id|index|name) *: *\S+\s*$' # what a new thing is called
  - '\bplease wait\b|^\s*[.!#]+\s*$|\btakes? effect\b'
connections:
  - '\b(?:connected|connecting|attached) to (?:the )?(?:serial |console )?(?:port|line|device|\S+\.$)'
  - '\bescape (?:character|sequence)\b|^entering (?:server port|character mode)|^trying .*\.\.\. ?open$'
logs:
  - '(?:<\d+>)?(?:\d+: )?[*.%#]?[A-Z][a-z]{2} +\d{1,2} (?:\d{4} )?\d\d:\d\d:\d\d'
  - '%?\d{4}[/-]\d\d[/-]\d\d[ T,]+\d\d:\d\d:\d\d'
  - '%[A-Z][A-Z0-9_]+-(?:[A-Z0-9_]+-)?[0-7A-Z]-[A-Za-z0-9_]+:'
  - '\[ *\d+\.\d{6}\] '
  - '(?:\d+: )?(?=[\w./]*[\d-])[\w./-]{1,60}: ?[*.]?[A-Z][a-z]{2} +\d{1,2} (?:\d{4} )?\d\d:\d\d:\d\d(?=.{0,80}%[A-Z])' # after a name or a slot
pagers:
  - marker: '(?i: (?=--more-- ))?(?i:--more--)(?: ?\((?:\d+%|Next file: [^)]*)\)| \(q\) ?quit.{0,80})?'
  - marker: ' *<?-{2,8} ?(?i:more) ?(?:\([^()]{1,50}\) ?)?-{2,8}>?(?: or \(q\)uit|, next page: [^\n]{1,80}| \(?[Pp]ress [^\n]{1,60})?'
  - marker: '^\W*(?i:press (?:any key|<?space(?: ?bar)?>?) (?:to continue|for more|for next page)[ ,(][^\n]{0,60}(?:quit|exit|stop)[^\n]{0,20})'
  - marker: '^(?i:more: *<space>)[^\n]{0,80}'
  # A line that names a key for more and one for quitting.
  - marker: '^(?i:(?=.{0,160}\b(?:more|next|page down|scroll)\b)(?=.{0,160}\b(?:q|quit|exit|stop|abort|break|cancel)\b)(?=.{0,160}(?:space|<sp>|\b(?:any|other) key))).{10,160}'
    by_form: true
  - marker: '^(?i:(?=.{0,160}\b(?:more|next (?:page|screen))\b)(?=.{0,160}\b(?:quit|exit|stop)\b)(?=.{0,160}\b(?:press|hit) \W?(?:enter|return|cr)\b)).{10,160}[.:)\]>-]'
    key: enter
    by_form: true
  # The word in a frame, with a percentage or a hint after it.
  - marker: '^ *(?:-{2,8} ?[(\[<]?|[\[<])(?i:more|less)(?: \d+%)?[)\]>]? ?-{0,8}(?<=[-\]>])(?: ?\([^()]{1,60}\))?'
    by_form: true
secret_types:
  - '[0-9]|1[0-4]|level \d+|role \S+|encrypted|hashed|hash|ENC|(?:irreversible-)?cipher|simple|clear|plain(?:_?text)?|ciphertext'
  - 'md5|sha-2 \d+|sha[_-]?\d*|c?h?mac-[\w-]+|ascii(?:-text)?|hex(?:adecimal)?|pass-phrase|auth-pass|priv-pass|value|cak|ckn'
prose:
  - '(?<![\w-])(?<!username )(?:description|desc|remark|location|contact|banner|fail-message|message|announcement|comment)[ =]+(?:"(?:[^"\\]|\\.)*"|(?<!=)[^"](?:(?! (?:password|secret) \d ).)*)'
  - '\b(?:the|your|an?|this|no|new|old|initial|default|invalid|bad|wrong|incorrect|enter|empty|or|and|accepted|failed) password [a-z]+ [a-z]+\b.*'
  - '^ +[\w<>./-]+ {2,}[A-Za-z][A-Za-z/-]* [A-Za-z(].*'  # a row of help
  - '^(?!username )\w\S* {3,}[^:=|]*?\S {3,}[^:=|]*+$'  # a row of a table
  - '^(?:\S*[#>\]] ?)?(?:do |run )?(?:sh(?:ow)?|dis(?:play)?) .*'
masks:
  # A hash announces itself, wherever it stands.
  - {when: [$], in_prose: true, pattern: '(?<![\w$])(\$(?:\d{1,2}[a-z]?|y|apr1|sha1)\$[^\s"'':;]+)'}
  - when: [private key]
    after: '-----BEGIN [A-Z0-9 ]*PRIVATE KEY'
    pattern: '^\s*([A-Za-z0-9+/=]+)\s*$'
    until: '-----END'
  - {when: [private key], in_prose: true, pattern: 'PRIVATE KEY-----(?:\\n| )?([A-Za-z0-9+/=](?:(?!(?:\\n| )?-----).)*)'}
  - {when: ['://'], in_prose: true, pattern: '://[^\s/:@]+:([^\s/]+)@'}
  - {when: ['://'], pattern: '\b(?:s?ftp|scp)://[^\s/:@]+:(?!\d+(?:/|$))([^\s/@]+)$'}
  - {when: [' enc '], pattern: '\bset \S+ (?-i:ENC) +<value>'}
  - when: [pass, secret, phash]
    pattern: '(?<!\S)(?-i:(?:[a-z\d]+-)*(?:password|passwd|passphrase|pass-phrase|secret|phash)|auth_pass) +(?:(?:manager|operator) (?:user-name \S+ )?|plain [\d.]{7,} )?<type>(?!(?:is|was|has|for|to|and|or|must|will|needs?|expire[sd]?|expiry|recovery|encryption|policy|strength[\w-]*|min-\w+|max-\w+|minimum[\w-]*|complexity[\w-]*|aging|history|change[ds]?|prompt|required|authentication|secret|password|expiration|alert|lockout|hardening|keyboard(?:-interactive)?|publickey|enable|disable|secure-mode|format|print|export|add|set|remove|find|idle-timeout|change-type|reset|check|updated|->)(?:[\s.,:;]|$)|[{:=(|\]]|\*+(?:\s|$))<value>'
  # Here nothing but the secret can follow, even if it reads like a keyword.
  - {when: [pass, secret], pattern: '<start>(?:enable|username \S+(?: privilege \d+)?) (?:password|secret) <type>(?!\*+$|\d\d?$|level$|")(\S+)\s*$'}
  - {when: [pass], pattern: '(?<!\S)password(?=")<value>'}
  # Clear text may hold blanks, so it runs to the next keyword.
  - when: [password 0, secret 0]
    pattern: '(?<!\S)(?:password|secret) 0 +(?!")(\S.*?)(?<=\S)(?= ++(?:secret|password|privilege|role|level|encrypted)\b|\s*+$)'
  - when: [pass, secret]
    pattern: '<start>(?-i:(?:enable|username \S+(?: privilege \d+)?|neighbor \S+) (?:password|secret)|password) <type>(?!(?:expire|alert|history|min-\w+|max-\w+|is|was|has|for|must|aging|policy|complexity|encryption|format|manager|operator|\*+)(?:\s|$)|["{:=])(\S+ (?!secret |password |privilege |role |level |encrypted\b)\S.*?)(?<=\S)(?= ++(?:secret|password|privilege|role|level|encrypted)\b|\s*+$)'
  - when: [pass, secret, key, psk]
    pattern: '(?<![\w-])(?!public)(?:[a-z\d]*+[-_])*?(?:password|passwd|passphrase|secret|psk|key)=<value>'
  - {when: ['password =', 'secret ='], pattern: '^\s*\w*(?:password|secret) += +<value>'}
  - when: [pass, secret, key, communit]
    pattern: '^\s*(?:[\w-]+[ -])?(?:password|secret|(?:shared|preshared|pre-shared|private|secret)[ -]key|(?<=trap-)community) *: +(?!(?:enabled?|disabled?|yes|no|none|not|set|configured|true|false|on|off|n/a)\b|[%*<(-])<value>\s*$'
  - {when: ['password"', 'secret"', 'community"', 'key"'], pattern: '"(?!public)[\w-]*(?:password|secret|community|shared[-_]key)" ?: ?"(?!\d+:\d)((?:[^"\\]|\\.)+)'}
  - {when: ['password>', 'secret>', 'key>'], in_prose: true, pattern: '<(?!secret>)[\w-]*(?:password|secret|shared-key|authentication-key)>([^<]+)'}
  - when: [key]
    pattern: '(?<!\S)(?:(?:pre-?)?shared[-_]key|secret-key|auth-?key|priv-?key|authentication[- ]key|privacy-key|encryption-key|wep-key|key-octet-string|failover key)(?: +(?:local|remote|key|\d+ type \w+|\d+(?= [a-z])))? +<type>(?!address |hostname |chain |[{:=])<value>'
  - {when: [communit], pattern: '^\s*(?:snmp )?community(?: name| string| index| securityname)? *: +(?!\d+:\d|(?<=y: )\d{1,5}\b|no-|local-as|internet|target:|<|graceful|blackhole|accept-own|llgr)<value>'}
  - when: [communit]
    after: '^\s*community[ -](?:name|string) {2,}(?:view|community-access|access)'
    pattern: '^\s*(?!-{3})(\S+)'
    until: '^Total'
    until_blank: true
    in_prose: true
  - {when: [communit], pattern: '\bcommunity(?:-name |-string |-map |\.\d+\.name=| index \S+ name )<value>'}
  - when: [communit]
    pattern: '^(?>.*?\bsnmp).* community (?!(?:community-name|read|write|view|name|index|complexity-check|print|export|add|set|remove|strings?|from)(?: (?!r[ow]\b)|$)|\|)(?:r[ow] +)?<type><value>'
  - when: [snmp]
    pattern: '^(?>.*?\bsnmp).*?\b(?:auth|authentication-mode) +(?=md5|sha)<type>(?!auth |priv |access )<value>(?: ([0-9a-f]{32,}))?'
  - when: [snmp]
    pattern: '(?<!\S)(?:priv|privacy-mode) +(?:(?:3?des\w*|aes[\w-]*(?: (?:128|192|256))?) +|(?=0x))<type>(?!auth |access )<value>'
commands:
  read:
    - 'sh[ow] *'
    - 'ping|ping6|traceroute|traceroute6|tracert|trace|tracer[oute]|help'
    - 'exi[t]|quit|logout|logoff|end|return'
    - 'en[able] $'
    - 'en[able] 0|1|2|3|4|5|6|7|8|9|10|11|12|13|14|15 $'
    - 'disable $'
    - 'ter[minal] l[ength]|wid[th]|pager|mon[itor]'
    - 'ter[minal] no mon[itor]|l[ength]|wid[th]'
    - 'no page|paging $'
    - 'ssh|telnet|stelnet * $'
    - 'ssh -l * * $'
    - 'set cli pager'
    - 'dir|pwd|cd|more|who|whoami'
    - '!*|#*'
  change:
    - 'rel[oad]|reboot can[cel]|abort'
  destructive:
    - 'rel[oad]|reb[oot]|poweroff|power-off|halt'
    - 'era[se]|form[at]|formatlogdisk|zeroize'
    - 'factory-reset|factory-default|factory-defaults|factory_reset|factoryreset*|restore-default*|restore-factory*'
    - 'restore|reset|load|set|system|request|conf[igure] factory*'
    - 'restore|reset|load|system default|defaults $'
    - 'reset all $'
    - 'clear conf[igure] all'
    - 'system|admin reboot|reload|shutdown|halt|reset|restart'
    - 'request restart|shutdown system'
    - 'del[ete] $'
    - 'del[ete] *.bin|*.cfg|*.conf|*.dat|*.text|*.txt|*.img|*.zip|*.cc|*.pat|*.tar|*.tgz|*.had|*.old|*.bak'
    - 'del[ete] *:*|saved*|backup*|config*|image*|all $'
    - 'del[ete] /*|*flash*|nvram*|disk*|slot*|usb*:*|cfcard:*|harddisk:*|sd*:*|startup*|file'
  prefixes: ['do|do-exec|run|exe[cute]']
  filters:
    - 'i[nclude]|e[xclude]|b[egin]|s[ection]|c[ount]|grep|no-more|more|json*|xml|format|nz'
  writing_filters:
    - 'red[irect]|te[e]|ap[pend]|sa[ve]'
  remarks:
    - 'desc[ription]|remark|banner|!*|#*'
    - 'snmp-server location|contact'
    - 'neighbor * description'
  hops:
    - 'exi[t]|quit|logout|end|return|en[able]|disable'
  remote_logins: ['ssh|telnet|stelnet|connect|session|attach|rcommand']
examples:
  lines:
    prompt: ['=> ', '[9]nat1# ', '10:00:01 sw1#', '*A:pe1>config>lag#', 'sw1>', 'core01 tnsr# ', '(Cisco Controller) >', ' [standalone: master] > ', 'RP/0/RSP0/CPU0:r1#']
    question: ['This command will reboot the system. (y/n)?  [n] ', 'Enter your option : ', 'Change the password? [Y/N]:',
      'Continue? (y or n) ', 'Continue? (y/n) ', 'Save? [yes/no]: ', 'Press any key to continue', 'Press RETURN to get started.']
    username: ['CPPM_UserName:', 'Логин: ', 'Please Enter Login Name: ', 'Username: ', 'sw1 login: ', 'login as: ']
    password: ['CPPM_Password:', 'Пароль:', 'Password> ', 'Please enter the login password:', 'Password: ', "ops@sw1's password: ", 'Enter password:', '[sudo] password for ops: ']
    secret: ['Password  [cisco]: ', 'Confirm enable secret [<Use current secret>]: ', 'New key: ', 'Password (8-16):', '(ops@sw1) Enter PASSCODE: ', 'Verification code: ', 'Enter old password:', 'Retype new password: ']
    pager: ['--More-- <space> next page, <cr> one line, <q> quit', 'All: a, More: <space>, One line: <return>, Quit: q or <ctrl>+z',
      '....press ENTER to next line, Q to quit, other key to next page....', '--More--', '---(less 23%)---', '[more 12%] (q,g,space,enter) ', '<--- More --->', '--More-- or (q)uit', 'Press any key to continue (Q to quit)']
    progress: ['Downloading ####', 'Verifying image, please wait', '  2  * ', '!!.!', '##########', 'Building configuration...', 'Copying 45%']
    other: ['# lab #', '[OK]', 'Last login: ', '  <cr>', 'Flags: <Sync RSync>']
  errors: ['Command fail. Return code -61', '%% Incomplete command', 'Invalid syntax.', 'MINOR: CLI Bad value', 'Set failed',
    'Ambiguous input: s', 'Error: 10.1.1.1 is not local', '      ^', 'CLI syntax error: "show version all": Unknown command', "Unknown command 'wwan'.", 'ERROR: bad value']
  refusals: ['% Specify remote-as or peer-group commands first', 'BGP is already running; AS is 65010',
    'Must remove previous area config before changing ospf area', 'No such command.', 'Request failed - the port is in use']
  harmless: ['Success.', '[OK]', 'Info: The operation may take a few seconds.', '% Warning: this cannot be undone',
    'Building configuration...', '*(ex)[/configure]', '{master:0}[edit]', 'Done, 0 errors']
  not_errors: ['Errors: 0', 'Unknown commands: 0', 'error: 0', '     0 input errors, 0 CRC', '% Warning: this takes effect after a reload']
  logs: ['2027-01-02 10:00:01 link down', '[   12.345678] eth0: link up']
  read: ['show ip int br | format', 'show ip bgp | include *>', 'show ip bgp regexp ^65000_(1|2)$', no page,
    exit, show reload, 'show run | include reload|erase', 'show log | i [0-9]+', '! reload later', enable]
  change: [system default switchport, 'snmp-server location DC1 (rel 2)', 'snmp-server contact Ops & Rest', reload can,
    frobnicate, reload cancel, 'show run > saved.txt', 'description reload; erase', sh]
  destructive: ['delete crashinfo:core1', '? reload', 'relo?ad', exe reboot, request restart system, reload at 02:00 reason do not cancel,
    reload, REBOOT, do reload, 'show clock; reload', factory-reset all, restore factory-defaults]
  masked:
    - 'archive path ftp://ops:«Zx9qLong»@192.0.2.1/cfg'
    - 'user.account.0.password=«{sha256}AAAABBBB»'
    - 'service.snmp.query-agent.server.0.community.0.name=«Zx9qLong»'
    - 'snmp community community-name «Zx9qLong» source 10.0.0.1/32'
    - '    password «abcdABCD1234!@#»'
    - 'user admin group administrators password ciphertext «Zx9qLong»'
    - 'password manager user-name "admin" sha1 "«Zx9qLong»"'
    - '    set psksecret ENC «Zx9qLong»'
    - 'set mgt-config users a phash «Zx9qLong»'
    - 'snmp community index 1 name «Zx9qLong» security none'
    - 'snmpv3 user u auth sha auth-pass ciphertext «Zx9qLong» priv aes priv-pass ciphertext «Qw8pLong»'
    - '{"username": "a", "password": "«Zx9qLong»"}'
    - '<password>«Zx9qLong»</password>'
    - 'DB__PASSWORD=«Zx9qLong»'
    - 'Community name: «12345»'
    - 'password = «Zx9qLong»'
    - 'Community name: «Zx9qLong»'
    - |
      -----BEGIN OPENSSH PRIVATE KEY-----
      «b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQ»
      «AAAEDk1c==»
      -----END OPENSSH PRIVATE KEY-----
      done
  untouched:
    - ' set community 64500:100'
    - ' description key customer'
    - ' description password reset portal'
    - 'The password needs to be changed.'
    - '## Password restriction configuration'
    - 'Failed password for ops from 192.0.2.1'
    - '  Community: 64500:100 64500:200'
    - 'radius-server key ********'
    - '  password  Specify the password for the user'
    - '  key       encryption key shared with the radius servers'
    - 'sw1#show snmp community | include password 7'
    - '10   secret                           active    Gi0/1'
    - 'Key a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a_a'
    - '  Community: graceful-shutdown'
    - 'Warning: The initial password poses security risks.'
