from pentogame.cli.main import main

main()
