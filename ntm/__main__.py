from ntm.cli.entry import serve_by_default

serve_by_default()
