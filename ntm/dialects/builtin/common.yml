# What many families share. docs/devices.md explains the format.
prompts:
  - '[\w][\w.:/@|+~*-]{0,80}(?: [\w./-]{1,40}){0,2}(?: ?\([\w.:/@+ ,*"-]{1,80}\)){0,3}(?::\d+)? ?(?:>>?|#)'
  - '\([\w .:/-]{1,60}\) ?(?:[*^]?\[[\w/-]{1,40}\] ?)?(?:\([\w .:/"-]{1,60}\) ?)?[\w-]{0,30}[>#]'
  - '[\w.-]{0,60} ?\[[\w :.@~/-]{1,60}\] ?(?:\([\w /-]{1,60}\) ?)?[\w.-]{0,60}[>#]'
  - '(?:[\[(][\d:]{1,10}[\])] ?|[\d:]{1,10} )\w[\w.:@/-]{0,80}(?:\([\w./ -]{1,80}\))? ?[>#$%]' # after a counter or a clock
  - '[*!]? ?[A-Z]:[\w.@-]{1,80}(?:>[\w.-]{1,40}){0,12}[#$]' # a path of modes
  - '(?:\w[\w.:/-]{0,60} ?)?[=-]>' # boot loaders and others with an arrow
  - '[\w.-]{1,40}@(?:\([\w .:/-]{1,80}\)){2,6}#' # a user, and then the name, states and path in brackets
  - 'admin:'
config_prompts: ['[\w)] ?\(((?!standby|active|vty)[\w.:/+ ,-]+)\) ?[#>]$', '_(config[\w./:-]*)#$']
renames: ['\s*(?:set )?(?:(?:deviceconfig )?system )?(?:host-?name|sysname|name(?<=system name)) +["'']?([\w.-]+)']
flashing_prompts: ['bird>']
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
  - '^\W{0,4}(?:\S{1,100} ){0,5}(?:[a-z\d]+_)*(?:pass ?code|pass ?phrase|secret|pin|otp|token|token ?code|community(?: string)?)(?: (?:for|of) [^:]{1,120}| ?\([^:]{1,60}\)| *\[[^\[\]]{0,60}\])? ?:'
  - '^\W{0,4}(?:\S{1,100} ){0,5}(?:(?:verification|authentication|security|access|otp|one-time|2fa|mfa) code|(?:(?:pre-?)?shared|encryption|authentication|privacy|secret|master) key)(?: (?:for|of) [^:]{1,120}| ?[(\[][^:]{1,60})? ?:'
  - '^\W{0,4}(?:\S{1,100} ){0,5}password(?: *\[[^\[\]]{0,60}\]| ?[(<][^:]{1,80}| (?:for|of) \S+ [^:]{1,60}) ?:'
  - '^\W{0,4}(?:please )?(?:enter|input|type)\b[^:]{0,50}\b(?:password(?! *:)|passphrase|secret)\b[^:]{0,80}:'
  - '^\W{0,4}(?:enter )?code ?:'
  - '^(?:new|confirm|enter|re-?enter) (?:\w+ ){0,2}key ?:'
  - '^\W{0,4}(?:please )?enter (?:\w+ ){0,3}(?:pin|pass ?(?:word|code|phrase))(?: ?\([^()]{1,60}\))? ?>'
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
  - '%%? ?(?i:invalid|unavailable|ambiguous|incomplete|unknown|unrecognized|bad |error|too many|parameter error|wrong|missing|malformed|no such)'
  - '%%? ?(?i:there is no matched|command (?:incomplete|rejected|authorization|not)|access denied|authorization (?:failed|denied)|permission denied|cannot|can''t|failed|not allowed)'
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
  # Or the space bar for more, and a key for all.
  - marker: '^(?i:(?=.{0,160}\b(?:space(?: ?bar)?[>\]) :=-]{1,4}(?:to |for )?(?:the )?(?:more|next|continue)|(?:more|next (?:page|screen))[<\[( :=-]{1,4}space)\b)(?=.{0,160}(?:(?:\W|^)[a-z]\W{1,4}(?:(?:for|to) )?(?:show )?(?:all|(?:the )?rest)\b|\ball ?[:=] ?\W?[a-z]\b|\Wa\Wll\b))).{10,160}'
    by_form: true
  # The word in a frame, and then keys, of which one quits.
  - marker: '^ *(?i:-{2,8} ?more ?-{2,8}[ ,:](?=.{0,120}(?:\bquit\b|\Wq\Wuit\b))).{4,140}'
    by_form: true
  # The word in a frame, with a percentage or a hint after it.
  - marker: '^ *(?:-{2,8} ?[(\[<]?|[\[<])(?i:more|less)(?: \d+%)?[)\]>]? ?-{0,8}(?<=[-\]>])(?: ?\([^()]{1,60}\))?'
    by_form: true
# What a marker calls the key that shows the rest. Not `dump` or `end`, which write a file and skip pages.
labels_for_all:
  - '(?:(?:show|display|print|list|view|see) )?(?:all(?: (?:the )?(?:rest|remaining))?|(?:the )?(?:rest|remainder|remaining)|everything)(?: (?:of )?(?:the )?(?:pages|lines|entries|output|text))?(?: at once)?'
  - 'continuous(?:ly)?(?: (?:output|display|mode))?|non-?stop|continue(?= ?:)|(?:continue|scroll|print) (?:all|to (?:the )?end)'
  - '(?:no|disable|turn off|(?:continue |show all )?without) (?:more )?(?:paging|pager|pagination|paus(?:es?|ing))|paging off'
examples:
  lines:
    prompt: ['=> ', '[9]nat1# ', '10:00:01 sw1#', '*A:pe1>config>lag#', 'sw1>', 'ops@(lb1)(cfg-sync In Sync)(Active)(/Common)(tmos)# ', 'core01 tnsr# ', '(Cisco Controller) >', ' [standalone: master] > ', 'RP/0/RSP0/CPU0:r1#']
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
