prompts: ['acme\[\d+\]::']
pagers: [{marker: '<<next page>>', key: n}]
errors: ['Bad request']
commands:
  read: ['pe[ek] *']
  destructive: ['wipe config|flash']
masks:
  - {when: [token], pattern: '\bapi-token <value>'}
examples:
  lines: {prompt: ['acme[1]::'], pager: ['<<next page>>']}
  errors: ['Bad request: no such port']
  read: [pee ports]
  destructive: [wipe flash]
  masked: ['api-token «Zx9qLong» expires never']
  untouched: ['token ring']
