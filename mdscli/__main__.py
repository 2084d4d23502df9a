from mdscli.cli.main import run

run()
