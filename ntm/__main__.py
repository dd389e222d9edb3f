from ntm.cli.main import serve_by_default

serve_by_default()
