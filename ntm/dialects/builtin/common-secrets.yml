# How secrets are named and written, on any device. docs/devices.md explains the format.
secret_words:
  # A name that ends in one of these is that of a secret, whatever its value looks like,
  strong: [password, passwd, passphrase, passcode, pwd, secret, psk, phash, keystring, cak, pmk]
  # or if its value is unusual (cisco123),
  weak: [key, pass, token, credential]
  # or if its value looks random.
  vague: [community, authentication, auth, ascii, encrypted, cipher]
  # These make a weak name strong,
  qualifiers: [pass, shared, preshared, secret, private, priv, privacy, auth, authentication, encryption, encrypted, md5, digest,
    wep, wpa, wpa2, master, api, access, bearer, session, user, db, ssh, become, require, bind, login, radius, tacacs, ipsec, pap, chap]
  # and so do these, anywhere before it on the line.
  contexts:
    community: [snmp, trap, read, write, ro-, rw-, rocomm, rwcomm, get-, set-comm, community-string, communitystring]
    key: [tacacs, radius, isakmp, failover, authen server, server-private, ssid, key-string, octet-string]
  # With one of these, a weak name is no secret's.
  public: [public, pub, trusted, host, oper, administrative, actor, partner, lacp, named, hash, route, flow, hot, ext, extended,
    large, send, sn]
  # A name may go on with these.
  endings: [value, string, text, hash, data, phrase, octet, plain, encrypted, enc, hex, ascii]
  # After a name, a word with one of these parts is no value.
  settings: [add, age, cli, command, aging, alert, algorithm, all, attempts, authentication, authorization, accounting, aes, ccmp, chain, change,
    changed, check, complexity, config, control, disable, enable, encrypt, encryption, exchange, expiration, expire, expired, expires,
    expiry, export, file, files, find, format, generate, hardening, history, id, idle, index, interactive, keyboard, keychain, length,
    lifetime, list, lockout, management, max, maximum, min, minimum, mode, policy, print, profile, prompt, protection, publickey, radius, tacplus,
    recovery, remove, renew, required, reset, restriction, reuse, rules, secure, set, size, status, strength, strings, timeout,
    tkip, type, updated, validity, version, zeroize]
  # These follow a value, and the word after one is no secret.
  attributes: [access, accounting, acct-port, address, auth-port, authentication, authorization, encrypted, for, from, group,
    hostname, level, password, port, primary, priority, privilege, read-only, read-write, read_only, read_write, retransmit, ro,
    role, rw, secret, source, timeout, usage, user, username, view, vrf]
  no_values: [none, "no", "yes", "true", "false", "on", "off", "null", n/a, na, not set, not configured, not, set, unset, configured,
    enabled, disabled, enable, disable, hidden, encrypted, removed, present, unknown, required, empty, valid, invalid, ok, never]
  # A name after one of these is part of a sentence, and so is one before these.
  articles: [a, an, the, your, this, that, any, new, old, initial, default, invalid, bad, wrong, incorrect, enter, empty, or, and,
    accepted, failed, configured, weak, of, with, without]
  fillers: [is, was, has, have, are, for, to, and, or, must, will, can, cannot, should, may, need, needs, used, in, of, with, on,
    as, by, from, does, that]
# Words between a name and its value, which say how that is written or whose it is.
secret_types:
  - '[0-9]|1[0-5]|\d+(?= (?:md5|sha|[ch]mac|aes|type|cipher|plain|simple|value))|type \w+(?= value)'
  - 'encrypted|hashed|hash2?|ENC|(?:irreversible-)?cipher|ciphertext|simple|clear|plain(?:[_-]?text)?|unencrypted|secured'
  - 'ascii(?:-text)?|hex(?:adecimal)?|text,?|string|value|pass-phrase|auth-pass|priv-pass|password(?= \S)|key(?= \S)|ckn'
  - '(?:ah-)?md5|sha-2 \d+|sha[_-]?\d*|c?h?mac-[\w-]+'
  - '(?:level|role|peer|user-name|key-id) \S+(?= )|level \d+|[\d.]{7,15}(?= )|local|remote|manager|operator'
  - '(?<=community )(?-i:r[ow]|read(?:-?only|-?write)?|write|(?:community-)?name)|(?<=snmp community )(?:create|add|delete)|(?<=key )(?:address|hostname) \S+(?: [\d.]{7,})?'
# Only masks with in_prose apply here.
prose:
  - '^ +[\w<>./-]+ {2,}[A-Za-z][A-Za-z/-]+ [A-Za-z(][^=:]*$' # a row of help
  - '^(?:\S*[#>\]] ?)?(?:do |run )?(?:sh(?:ow)?|dis(?:play)?) .*'
masks:
  - when: [desc, remark, location, contact, banner, 'message ', message=, announcement, comment]
    pattern: '(?<![\w-])(?<!username )(?:desc(?:ription)?|remark|location|contact|banner|(?:fail-)?message|announcement|comment)[ =]+("(?:[^"\\]|\\.)*"|(?<!=)[^"](?:(?! (?:password|secret) \d ).)*)'
    spares: true
  # These announce themselves, wherever they stand.
  - {when: [$], in_prose: true, pattern: '(?<![\w$])(\$(?:\d{1,2}[a-z]?\$|[a-z][\w-]{0,15}\$(?=[^\s"'':;<]{16}|\S*$))[^\s"'':;<]+)'}
  - {when: ['://'], in_prose: true, pattern: '://[^\s/:@]+:([^\s/]+)@'}
  - {when: ['://'], pattern: '://[\w.%-]+:(?!\d+\b)([^\s/@]+)$'} # its @ is still to come
  - {when: [' enc '], pattern: '\bset \S+ (?-i:ENC) +<value>'}
  - {when: [-pw, dpw, tpw], pattern: '\b(?:bind|root|auth|admin)-?pw[ =]+<value>'}
  - {when: [-encrypted], pattern: '(?<!\S)([\da-f]{16,}) -encrypted\b'}
  - {when: [system user], pattern: '^(?:add|set) system user \S+ ([^\s-]\S*)'}
  - {when: [' des ', ' crypt '], pattern: '= (?:des|crypt) +<value>'}
  - {when: [' -u '], pattern: ' -u \S+(?: \S+){0,4}? -p ?(?![\d:,-]+(?:\s|$)|/[a-z])<value>'}
  - {when: [auth], in_prose: true, pattern: '\bauthorization"?: "?(?:basic|bearer|token) ([^\s"'']+)'}
  - {when: [private key, static key], after: '-----BEGIN [\w ]*(?:PRIVATE|Static) KEY', pattern: '^\s*([A-Za-z0-9+/=]+)"?\s*$', until: '-----END'}
  - {when: [private key], in_prose: true, pattern: 'PRIVATE KEY-----(?:\\n| )?([A-Za-z0-9+/=](?:(?!(?:\\n| )?-----).)*)'}
  # Clear text may hold blanks. And here nothing but a secret can follow, even if it reads like a keyword.
  - {when: [password 0, secret 0], pattern: '(?<!\S)(?:password|secret) 0 +<phrase>'}
  - when: [password, secret]
    pattern: '<start>(?-i:(?:enable|username \S+(?: privilege \d+)?|neighbor \S+) (?:password|secret)) <type>(?!\d\d?$|level\b|encryption$)<phrase>'
  - {when: [password], pattern: '<start>(?-i:password) (?=[^\s-]+ [a-z]+$)(?!(?:is|was|has|for|[a-z]+ (?:en|dis)able|encryption|\w+ required)\b)<type><phrase>'}
  # A value in an element or an object of its own.
  - when: ['password>', 'secret>', 'key>', 'psk>', 'password"', 'secret"', 'key"', 'psk"']
    after: '(?:password|secret|psk|(?:shared|authentication|private)[-_]key)(?:>|" ?: ?[\[{])\s*$'
    pattern: '[<"](?:value|data|(?:ascii-|plain-?|clear-?)?text|hexadecimal|hash|secret|string|key)(?:>|" ?: ?")([^<"]+)'
    indented: true
  - {when: ['password>', 'secret>', 'psk>'], after: '^\s*<[\w:-]*(?:password|secret|psk)>$', pattern: '^\s*([^<\s][^<]*)', lines: 1}
  - when: &nested_community ['community>', 'communities>', 'community"', 'communities"', community-name>]
    after: 'communit(?:y|ies)(?:>|" ?: ?[\[{])\s*$'
    pattern: '[<"](?:name|data)(?:>|" ?: ?")(?![\d.:/]+[<"])([^<"]+)'
    indented: true
    lines: 5000
  - {when: *nested_community, pattern: 'communit(?:y|ies)(?:-name>|>\s*<name>|" ?: ?[\[{ ]+"name" ?: ?")([^<"]+)'}
  - {when: ['value="', '"value"', <value], pattern: '(?:password|passphrase|secret|sharedkey)(?:" value="|", ?"value": ?"|</name>\s*<value[^<>]*>)([^<"]+)'}
  - {when: ['password",', 'passphrase",', 'secret",', 'sharedkey",', </name>], after: '(?:password|passphrase|secret|sharedkey)(?:",|</name>)\s*$', pattern: '^\s*(?:"value": ?"|<value[^<>]*>)([^<"]+)', lines: 1}
  - {when: ['password:', 'secret:', 'key:'], after: '(?:password|secret|(?:shared|private)[-_]key): [|>][-+]?$', pattern: '^\s+(\S.*)', indented: true}
  - {when: [' ascii '], pattern: '\b(?:radius|tacacs)\b.* ascii +<value>'}
  # SNMP. BGP has communities too, so the word alone is not enough.
  - when: [communit]
    pattern: '(?:^\s*|"|snmp )community(?:[ _-]?name| string| index| securityname)?"? *[:=] *(?!"?(?:\d+:\d|(?<=y: )\d{1,5}\b|no-|local-as|internet|target:|graceful|blackhole|accept-own|llgr|none\b|[<\[{]))<value>'
  - {when: [-server community], pattern: 'snmp-server community +([a-z-]+)(?: r[ow](?: \S+)?)?$'}
  - {when: ['snmp_community"'], after: 'SNMP_COMMUNITY": ?\{', pattern: '^\s*"(?!TYPE")([^"]+)(?:"(?:: ?\{?)?)?$', indented: true}
  - {when: [community-, community_, community., community index], pattern: '\bcommunity(?:-map |[-_]name |\.\d+\.name=| index \S+ name )<value>'}
  - {when: [communit], pattern: '(?-i:\bcommunity <value> (?:authorization|clients|client-list-name|view|hash2?|r[ow]?|read-(?:only|write)))(?!\S)'}
  - {when: [snmp], after: '^\s*config system snmp community', pattern: '^\s*set name <value>', until: '^end', lines: 5000}
  - {when: [auth], pattern: 'snmp.*?\b(?:auth|authentication-mode|authentication) +(?=md5|sha)<type>(?!(?:auth|priv|privacy-mode|auth-pass|access) )<value>(?: ([0-9a-f]{32,}))?'}
  - {when: [' priv ', privacy], pattern: '(?<!\S)(?:priv|privacy-mode|privacy) +(?:(?:3?des\w*|aes[\w-]*(?: (?:128|192|256))?) +|(?=0x|\S{20}))<type>(?!auth |access )<value>'}
examples:
  masked:
    - 'snmp-server user ops grp v3 auth sha «authword» priv aes 128 «privword»'
    - 'configure snmp add community readonly «winter»'
    - 'snmp-server community «management» RW'
    - 'Read community : «winter»'
    - 'WPA Pre-Shared Key : «my home wifi»'
    - 'joe Cleartext-Password := "«winter»"'
    - "$config['db_pass'] = '«winter»';"
    - '<Parameter name="Password" value="«winter»"/>'
    - "password: |\n  «winter»\nuser: ops"
    - "host,user,password,port\nsw1,ops,«winter»,22\nend"
    - "host\tuser\tpassword\na-long-host-name\tops\t«winter»"
    - 'ip msdp password peer 192.0.2.1 7 «0822455D0A16»'
    - 'acme secret «unit4» «Zx9qLo7ngWv»'
    - 'snmp-server community «clear» RO 10'
    - 'snmp-server community clear «Zx9qLong» RO'
    - 'add snmp user a -authType SHA -authpasswd «d08b756bcaf628» -privType AES'
    - 'tool -U ops -P «Zx9qLong» status'
    - ' 0  R name="wg1" private-key="«Zx9qLong=»" public-key="Qw8pLong="'
    - 'Shared Secret.................... «winter»'
    - '  Auth Key: «cisco123», Timeout: 5'
    - "option key '«winter 2019»'"
    - 'set x authPassword=«winter» next=1'
    - "<community>\n  <name>«winter»</name>\n  <clients><name>10.0.0.0/8</name></clients>\n</community>\n<name>ge-0/0/0</name>"
    - '<community><name>«winter»</name></community>'
    - "\"community\" : [\n{\n    \"name\" : \"«winter»\"\n}\n],\n\"name\" : \"other\""
    - "\"password\": {\n  \"value\": \"«winter»\"\n}"
    - " #   NAME   SERVICE CALLER-ID   PASSWORD   PROFILE\n 0   ;;; a remark\n     u1     pppoe               «winter»     default\n 1   u2     any                            default"
    - "Keyring   Hostname/Address   Preshared Key\n\ndefault   192.0.2.1          «winter»\n          192.0.2.2          (encrypted)\n\nend of the list"
    - "Host       Key\n---------  ------\n192.0.2.1  «winter»\nTotal Entries: 1"
    - "| User | Secret | Role |\n| ops  | «winter» | view |"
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
    - 'sudo: ops : PWD=/etc/frr ; USER=root'
    - 'proxy_pass http://192.0.2.1:8080;'
    - '  --password PASSWORD'
    - "Host       Key\n---------  ------\nTotal Entries : 0\nPort       Connection\n1          100M/Full/None"
    - 'set system login password maximum-length 20'
    - 'set system ntp authentication-key 2 type sha1'
    - 'Authentication Key Management.... PSK'
    - 'Key name: TP-self-signed-30218'
    - 'then community add PREPEND2'
    - 'password: "{{ vault_password }}"'
    - '{"error": "invalid_token", "a": 1}'
    - 'verify /md5 (flash:a.bin) = 0f3a9c1d5e7b2a4c6d8e0f1a3b5c7d9e'
    - "Port   Flags   Admin Key   State\nGi0/1  SA      0x1         0x3D"
    - "Shared secret      Configured\nRetransmissions    3"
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
