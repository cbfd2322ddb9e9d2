from resumo.cli.main import run

run()
