defaults:                          # false is a hard deny that no call can override
  allow_telnet: true               # telnet and console
  allow_serial: true
  allow_plaintext_password: true
  allow_legacy_algorithms: true    # also those that ~/.ssh/config turns on
  allow_changed_host_key: true     # accept_changed, and a fingerprint that differs from the record
  allow_changes: true              # false makes every session read-only
  confirm_commands: destructive    # none | destructive | changes: what needs terminal_write_sensitive
  mask_device_secrets: true        # false returns configs verbatim; stored secrets stay hidden
  serial_devices: [/dev/ttyUSB*, /dev/ttyACM*, /dev/ttyS*, /dev/ttyAMA*, /dev/cu.*]
hosts: {allow: ["*"], deny: []}
secrets: {"*": ["*"]}
runtime:
  session_idle_timeout: 3600       # a running command or an operator at the keyboard is not idle
  session_max_lifetime: 86400
  io_timeout: 30                   # a call's default timeout
  max_read_timeout: 300            # the longest that a call may ask for
  keepalive_interval: 15           # a silent link closes after about four of these; 0 turns them off
  max_write_bytes: 65536
  max_inline_output_bytes: 40000
  max_session_buffer_bytes: 67108864
  max_open_sessions: 256
  legacy_ssh_binary: null
  transcripts_enabled: true
  audit_file: ~/.local/state/network-terminal-mcp/audit.jsonl
  audit_rotate_bytes: 16777216
  output_dir: ~/.local/state/network-terminal-mcp/outputs
  known_hosts_file: ~/.local/state/network-terminal-mcp/known_hosts
