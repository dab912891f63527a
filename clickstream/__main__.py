from clickstream.commands.cli import main

main()
