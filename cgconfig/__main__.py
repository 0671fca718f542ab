from cgconfig.cli import main

main()
