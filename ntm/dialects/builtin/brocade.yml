# Brocade and Foundry. Only the Telnet login is their own; the common and Cisco rules cover the rest.
family:
  banners: ['Please Enter Login Name:']
line_end: crlf # even after it has negotiated character mode
examples:
  lines:
    username: ['Please Enter Login Name: ']
    password: ['Please Enter Password: ']
    prompt: ['telnet@sw1>', 'telnet@sw1(config)#']
  read: [show version]
  change: [configure terminal, write memory]
  destructive: [reload, erase startup-config]
