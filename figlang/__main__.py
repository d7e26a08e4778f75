from figlang.cli.main import main

main()
